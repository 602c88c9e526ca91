#include "scenarios/terraform/compare.h"

#include "base/columns.h"
#include "base/path.h"
#include "base/problem.h"
#include "base/text.h"
#include "scenarios/terraform/plan.h"
#include "scenarios/terraform/state.h"

#define NONE "(none)"

/* Each is NULL where the resource is missing from that side. */
struct sides {
    const json_t *code, *state, *cloud;
    const json_t *expressions;
    const json_t *unknown, *sensitive; /* arrays of values shaped like the resource, with true for a mark */
};

static bool is_marked(const json_t *marks, const char *path)
{
    FOR_EACH (mark, marks) {
        FOR_EACH_MEMBER (marked, value, path_flatten(mark))
            if (json_is_true(value) &&
                (text_is(path, marked) || text_starts(path, text_printf("%s.", marked)) ||
                 text_starts(path, text_printf("%s[", marked))))
                return true;
    }
    return false;
}

/* An argument's expression is an object; nested blocks are an array of their own expressions. */
static bool is_configured(const json_t *expressions, const json_t *steps, size_t at)
{
    const json_t *expression = json_object_get(expressions, str(json_array_get(steps, at)));
    FOR_EACH (block, expression)
        if (at + 2 >= json_array_size(steps) || is_configured(block, steps, at + 2))
            return true;
    return json_is_object(expression);
}

/* Providers turn null into "" and back as they please, so the two count as one. */
static const char *value_at(const json_t *values, const char *path)
{
    const json_t *value = path_resolve(values, path);
    return !value || json_is_null(value) || !*to_text(value) ? NONE : to_text(value);
}

static const char *odd_one_out(const char *code, const char *state, const char *cloud)
{
    if (text_is(state, cloud))
        return !code || text_is(code, state) ? NULL : "code";
    if (!code || text_is(code, state))
        return "cloud";
    return text_is(code, cloud) ? "state" : "all";
}

static json_t *make_row(const struct sides *sides, const char *path)
{
    const char *code = NULL;
    const char *state = value_at(sides->state, path);
    const char *cloud = sides->cloud || !sides->state ? value_at(sides->cloud, path) : "(gone)";
    if (sides->code && is_configured(sides->expressions, path_parse(path), 0))
        code = is_marked(sides->unknown, path) ? "(known after apply)" : value_at(sides->code, path);

    json_t *row = OBJECT("attribute", path, "code", code, "state", state, "cloud", cloud, "odd",
                         odd_one_out(code, state, cloud));
    /* The provider copies tags into tags_all without their marks. */
    bool is_sensitive = is_marked(sides->sensitive, path) ||
                        is_marked(sides->sensitive, text_replace(path, "tags_all", "tags"));
    FOR_EACH (side, ARRAY("code", "state", "cloud"))
        if (get(row, str(side)) && is_sensitive)
            set(row, str(side), "(sensitive)");
    return row;
}

/* The paths of the scalars at or below `path` on any side; empty if no side has the path. */
static json_t *paths_under(const struct sides *sides, const char *path)
{
    json_t *paths = json_object();
    bool exists = false;
    FOR_EACH (side, ARRAY(sides->code, sides->state, sides->cloud)) {
        json_t *value = path_resolve(side, path);
        exists |= value != NULL;
        FOR_EACH_MEMBER (below, scalar, path_flatten(value))
            json_object_set(
                paths, text_printf("%s%s%s", path, *path && *below && *below != '[' ? "." : "", below), YES);
    }
    return exists && !has(paths, "") ? ARRAY(path) : sorted_keys(paths);
}

static json_t *notable_rows(const struct sides *sides)
{
    json_t *differing = json_array(), *configured = json_array();
    FOR_EACH (path, paths_under(sides, "")) {
        json_t *row = make_row(sides, str(path));
        bool is_set = get(row, "code") || text_is(str(path), "id");
        /* tags_all repeats tags; and of a resource that is gone, every attribute would differ. */
        bool is_echo = text_starts(str(path), "tags_all") &&
                       list_find(differing, "attribute", text_replace(str(path), "tags_all", "tags"));
        if (has(row, "odd") && !is_echo && (sides->cloud || is_set))
            push(differing, row);
        if (is_set)
            push(configured, row);
    }
    return has(differing, "") ? differing : configured;
}

json_t *compare_resource(const json_t *plan, const json_t *state, const char *address,
                         const json_t *attributes)
{
    json_t *planned = plan_resource(plan, "planned_values", address);
    json_t *refreshed = plan_resource(plan, "prior_state.values", address);
    json_t *change = plan_change(plan, address);
    json_t *drift = get(list_find(get(plan, "resource_drift"), "address", address), "change");
    struct sides sides = {
        .code = get(planned, "values"),
        .state = state_resource(state, address),
        .cloud = get(refreshed, "values"),
        .expressions = plan_expressions(plan, address),
        .unknown = ARRAY(get(change, "after_unknown")),
        .sensitive = ARRAY(get(planned, "sensitive_values"), get(refreshed, "sensitive_values"),
                           get(change, "before_sensitive"), get(change, "after_sensitive"),
                           get(drift, "before_sensitive")),
    };
    if (!sides.code && !sides.state)
        return NULL;
    if (!has(attributes, ""))
        return notable_rows(&sides);

    json_t *rows = json_array();
    FOR_EACH (attribute, attributes) {
        json_t *paths = paths_under(&sides, str(attribute));
        if (!has(paths, ""))
            return problem("%s: %s", address, problem_text());
        FOR_EACH (path, paths)
            push(rows, make_row(&sides, str(path)));
    }
    return rows;
}

json_t *compare_lines(const json_t *rows, int widest, const char *(*remark)(const json_t *row))
{
    json_t *table = ARRAY(ARRAY("attribute", "code", "state", "cloud"));
    FOR_EACH (row, rows) {
        json_t *cells = ARRAY(get(row, "attribute"));
        FOR_EACH (side, ARRAY("code", "state", "cloud")) {
            bool is_odd = is(row, "odd", str(side)) || is(row, "odd", "all");
            push(cells,
                 text_printf("%s%s", text_clip(get_str_or(row, str(side), "-"), widest), is_odd ? " *" : ""));
        }
        if (*remark(row))
            push(cells, text_printf("<- %s", remark(row)));
        push(table, cells);
    }
    return columns_align(table);
}
