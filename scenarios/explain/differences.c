#include "scenarios/explain/differences.h"

#include "base/path.h"
#include "base/text.h"
#include "scenarios/explain/history.h"
#include "scenarios/terraform/compare.h"
#include "scenarios/terraform/plan.h"
#include "scenarios/terraform/sets.h"
#include "scenarios/terraform/state.h"

#include <string.h>

static bool is_unknown(const json_t *change, const char *path)
{
    return json_is_true(path_resolve(get(change, "after_unknown"), path)) ||
           get_bool(get(change, "after_unknown"), path_head(path));
}

static bool is_rewritten(const json_t *change, const char *path)
{
    const json_t *before = path_resolve(get(change, "before"), path);
    const json_t *after = path_resolve(get(change, "after"), path);
    return !text_is(json_is_null(before) ? "" : to_text(before), json_is_null(after) ? "" : to_text(after));
}

static bool forces_replacement(const json_t *change, const char *path)
{
    FOR_EACH (steps, get(change, "replace_paths"))
        if (is(steps, "[0]", path_head(path)) && is_rewritten(change, path))
            return true;
    return false;
}

static const char *effect_on(const json_t *change, const char *action, const char *path)
{
    if (text_is(action, "replace"))
        return forces_replacement(change, path) ? "forces-replacement" : NULL;
    if (text_is(action, "update") && is_rewritten(change, path))
        return is_unknown(change, path) ? "recomputed" : "updated";
    return text_among(action, "update absorb move") ? "absorbed" : NULL;
}

/* An argument that was removed from the code is the odd one out in no column, yet it changes. */
static json_t *removed_arguments(const json_t *change, const json_t *rows)
{
    json_t *paths = json_array();
    FOR_EACH (difference, path_differences(get(change, "before"), get(change, "after"))) {
        const char *path = get_str(difference, "path");
        if (!list_find(rows, "attribute", path) && !text_starts(path, "tags_all") &&
            is_rewritten(change, path) && !is_unknown(change, path))
            push(paths, path);
    }
    return paths;
}

static json_t *rows_of(const json_t *plan, const json_t *state, const char *address, const char *action)
{
    const json_t *change = plan_change(plan, address);
    json_t *rows = json_array();
    FOR_EACH (row, compare_resource(plan, state, address, NULL))
        if (has(row, "odd"))
            push(rows, row);
    json_t *removed = text_is(action, "update") ? removed_arguments(change, rows) : NULL;
    if (has(removed, ""))
        json_array_extend(rows, compare_resource(plan, state, address, removed));
    FOR_EACH (row, rows)
        set(row, "effect", effect_on(change, action, get_str(row, "attribute")));
    bool survives = has(change, "before") && text_among(action, "update absorb move");
    return survives ? sets_regroup(rows, change, state_resource(state, address)) : rows;
}

static const char *action_on(const json_t *plan, const json_t *resource)
{
    const char *action = plan_action(plan, get_str(resource, "address"));
    if (action && !text_is(action, "no-op"))
        return action;
    if (get(resource, "change.importing"))
        return "import";
    return has(resource, "previous_address") ? "move" : "absorb";
}

static bool has_drifted(const json_t *rows)
{
    FOR_EACH (row, rows)
        if (has(row, "odd") && !is(row, "odd", "code"))
            return true;
    return false;
}

/* What is gone from both the cloud and the code is only among the plan's drift. */
static json_t *managed_resources(const json_t *plan)
{
    json_t *resources = json_object();
    FOR_EACH (list, ARRAY(get(plan, "resource_drift"), get(plan, "resource_changes")))
        FOR_EACH (resource, list)
            if (is(resource, "mode", "managed") && !has(resource, "deposed"))
                json_object_set(resources, get_str(resource, "address"), resource);
    return resources;
}

json_t *differences_find(const json_t *plan, const json_t *state, const json_t *journal)
{
    json_t *found = json_array(), *resources = managed_resources(plan);
    FOR_EACH (key, sorted_keys(resources)) {
        const char *address = str(key);
        const json_t *resource = json_object_get(resources, address);
        const char *action = action_on(plan, resource);
        json_t *remembered =
            json_object_get(get(state, "resources"), get_str_or(resource, "previous_address", address));
        json_t *own_state = OBJECT("resources", OBJECT(address, remembered));
        json_t *rows = remembered ? rows_of(plan, own_state, address, action) : json_array();
        if (has(rows, "") || !text_is(action, "absorb"))
            push(found, OBJECT("address", address, "action", action, "rows", rows, "history",
                               has_drifted(rows) ? history_of_drift(journal, remembered) : json_array()));
    }
    return found;
}
