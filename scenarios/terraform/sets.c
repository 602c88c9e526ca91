#include "scenarios/terraform/sets.h"

#include "base/path.h"
#include "base/text.h"

/* Such as "cidr_blocks=0.0.0.0/0 from_port=22 protocol=tcp to_port=22". */
static const char *summary_of(const json_t *element)
{
    json_t *words = json_array();
    FOR_EACH (name, sorted_keys(element)) {
        const json_t *value = json_object_get(element, str(name));
        if (has(value, "") && !json_is_false(value))
            push(words,
                 text_printf("%s=%s", str(name),
                             json_is_array(value) ? text_join(list_sorted(value, ""), ",") : to_text(value)));
    }
    return text_join(words, " ");
}

static json_t *summaries_of(const json_t *values, const char *attribute)
{
    json_t *summaries = json_object();
    FOR_EACH (element, get(values, attribute))
        json_object_set(summaries, summary_of(element), YES);
    return summaries;
}

static const char *presence(bool is_there)
{
    return is_there ? "present" : "(none)";
}

static void add_elements(json_t *rows, const char *attribute, const json_t *change, const json_t *remembered)
{
    json_t *code = summaries_of(get(change, "after"), attribute),
           *state = summaries_of(remembered, attribute);
    json_t *cloud = summaries_of(get(change, "before"), attribute), *all = json_copy(code);
    json_object_update(all, state);
    json_object_update(all, cloud);
    /* Where the plan follows the cloud, the code may have no opinion at all. */
    bool code_decides = !json_equal(code, cloud);

    FOR_EACH (element, sorted_keys(all)) {
        bool in_code = json_object_get(code, str(element)), in_state = json_object_get(state, str(element));
        bool in_cloud = json_object_get(cloud, str(element));
        if (in_code == in_cloud && in_state == in_cloud)
            continue;
        const char *odd = in_state == in_cloud                  ? "code"
                          : code_decides && in_code == in_cloud ? "state"
                                                                : "cloud";
        push(rows,
             OBJECT("attribute", text_printf("%s {%s}", attribute, str(element)), "code",
                    code_decides ? presence(in_code) : NULL, "state", presence(in_state), "cloud",
                    presence(in_cloud), "odd", odd, "effect", in_code == in_cloud ? "absorbed" : "updated"));
    }
}

/* An element with a sensitive or unknown value cannot be spelled out. */
static bool is_masked(const json_t *change, const char *attribute)
{
    FOR_EACH (side, ARRAY("before_sensitive", "after_sensitive", "after_unknown"))
        FOR_EACH_MEMBER (path, mark, path_flatten(OBJECT("marks", get(get(change, str(side)), attribute))))
            if (json_is_true(mark))
                return true;
    return false;
}

json_t *sets_regroup(const json_t *rows, const json_t *change, const json_t *remembered)
{
    json_t *regrouped = json_copy((json_t *)rows);
    FOR_EACH (attribute, text_split(SET_ATTRIBUTES, " ")) {
        if (is_masked(change, str(attribute)))
            continue;
        FOR_EACH (row, rows)
            if (text_starts(get_str(row, "attribute"), text_printf("%s[", str(attribute))))
                list_remove(regrouped, "attribute", get_str(row, "attribute"));
        add_elements(regrouped, str(attribute), change, remembered);
    }
    return regrouped;
}
