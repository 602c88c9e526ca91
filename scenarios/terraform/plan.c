#include "scenarios/terraform/plan.h"

#include "base/text.h"

static const char *action_of(const json_t *change)
{
    return count(change, "actions") > 1 ? "replace" : get_str(change, "actions[0]");
}

json_t *plan_change(const json_t *plan, const char *address)
{
    return get(list_find(get(plan, "resource_changes"), "address", address), "change");
}

const char *plan_action(const json_t *plan, const char *address)
{
    const json_t *change = plan_change(plan, address);
    return change ? action_of(change) : NULL;
}

json_t *plan_totals(const json_t *plan)
{
    int add = 0, change = 0, destroy = 0;
    FOR_EACH (resource, get(plan, "resource_changes")) {
        const char *action = is(resource, "mode", "data") ? "read" : action_of(get(resource, "change"));
        add += text_among(action, "create replace");
        change += text_is(action, "update");
        destroy += text_among(action, "delete replace");
    }
    return OBJECT("add", add, "change", change, "destroy", destroy);
}

json_t *plan_changes(const json_t *plan)
{
    json_t *changes = json_array();
    FOR_EACH (resource, get(plan, "resource_changes")) {
        const char *action = action_of(get(resource, "change"));
        if (text_is(action, "no-op") && has(resource, "previous_address"))
            action = "move";
        else if (text_is(action, "no-op") && get(resource, "change.importing"))
            action = "import";
        if (!text_is(action, "no-op"))
            push(changes, text_printf("%s %s", action, get_str(resource, "address")));
    }

    /* Before 0.14, every plan lists every output as new, and Terraform takes no notice. */
    const char *version = get_str(plan, "terraform_version");
    if (text_starts(version, "0.12.") || text_starts(version, "0.13."))
        return changes;
    FOR_EACH_MEMBER (name, change, get(plan, "output_changes"))
        if (!text_is(action_of(change), "no-op"))
            push(changes, text_printf("%s output.%s", action_of(change), name));
    return changes;
}

/* Terraform 0.12 leaves the module and the index out of some addresses. */
static bool has_address(const json_t *module, const json_t *resource, const char *address)
{
    const char *own = get_str(resource, "address");
    if (has(module, "address") && !text_starts(own, "module."))
        own = text_printf("%s.%s", get_str(module, "address"), own);
    if (get(resource, "index") && !text_ends(own, "]"))
        own = text_printf("%s[%s]", own, to_json(get(resource, "index"), 0));
    return text_is(own, address);
}

static json_t *find_in_module(const json_t *module, const char *address)
{
    FOR_EACH (resource, get(module, "resources"))
        if (has_address(module, resource, address))
            return resource;
    FOR_EACH (child, get(module, "child_modules")) {
        json_t *resource = find_in_module(child, address);
        if (resource)
            return resource;
    }
    return NULL;
}

json_t *plan_resource(const json_t *plan, const char *section, const char *address)
{
    return find_in_module(get(get(plan, section), "root_module"), address);
}

/* The configuration knows blocks, not their instances. */
static json_t *names_without_keys(const char *address)
{
    json_t *names = json_array();
    const char *start = address;
    bool in_key = false, in_quotes = false;
    for (const char *at = address;; at++) {
        if (!in_key && (!*at || *at == '.' || *at == '[') && at > start)
            push(names, text_slice(start, (size_t)(at - start)));
        if (!*at)
            return names;
        in_quotes ^= in_key && *at == '"' && at[-1] != '\\';
        in_key = in_quotes || *at == '[' || (in_key && *at != ']');
        if (in_key || *at == '.' || *at == ']')
            start = at + 1;
    }
}

json_t *plan_expressions(const json_t *plan, const char *address)
{
    json_t *module = get(plan, "configuration.root_module"), *names = names_without_keys(address);
    while (is(names, "[0]", "module")) {
        module = get(json_object_get(get(module, "module_calls"), get_str(names, "[1]")), "module");
        names = list_from(names, 2);
    }
    return get(list_find(get(module, "resources"), "address", text_join(names, ".")), "expressions");
}
