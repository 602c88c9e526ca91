#include "scenarios/terraform/state.h"

#include "base/file.h"
#include "base/path.h"
#include "base/problem.h"
#include "base/text.h"

#include <string.h>

static const char *address_of(const json_t *resource, const json_t *instance)
{
    const json_t *key = get(instance, "index_key");
    return text_printf("%s%s%s%s.%s%s", get_str(resource, "module"), has(resource, "module") ? "." : "",
                       is(resource, "mode", "data") ? "data." : "", get_str(resource, "type"),
                       get_str(resource, "name"), key ? text_printf("[%s]", to_json(key, 0)) : "");
}

/* An attribute of no fixed type is stored as { value, type }, though plans show just the value.
 * The AWS provider's tags may have those two keys, and are always strings. */
static json_t *attributes_of(const json_t *resource, const json_t *instance)
{
    json_t *attributes = json_object();
    bool may_be_tags = text_starts(get_str(resource, "type"), "aws_");
    FOR_EACH_MEMBER (name, value, get(instance, "attributes")) {
        bool has_type = json_is_array(get(value, "type")) ||
                        (!may_be_tags && text_among(get_str(value, "type"), "string number bool"));
        bool is_wrapped = has_type && json_object_size(value) == 2 && json_object_get(value, "value");
        json_object_set(attributes, name, is_wrapped ? json_object_get(value, "value") : value);
    }
    return attributes;
}

json_t *state_read(const char *file)
{
    if (!file_exists(file))
        return problem("there is no %s yet: apply first", file_name(file));
    json_t *document = file_read_json(file), *resources = json_object(), *managed = json_object();
    if (!document)
        return NULL;
    FOR_EACH (resource, get(document, "resources")) {
        FOR_EACH (instance, get(resource, "instances")) {
            if (has(instance, "deposed"))
                continue;
            json_object_set(resources, address_of(resource, instance), attributes_of(resource, instance));
            if (!is(resource, "mode", "data"))
                json_object_set(managed, address_of(resource, instance), get(resource, "type"));
        }
    }
    return OBJECT("serial", get(document, "serial"), "resources", resources, "managed", managed);
}

json_t *state_resource(const json_t *state, const char *address)
{
    json_t *resources = get(state, "resources"), *attributes = json_object_get(resources, address);
    if (attributes)
        return attributes;
    return problem("%s is not in the state, which holds %s", address,
                   has(resources, "") ? text_clip(text_join(sorted_keys(resources), ", "), 400) : "nothing");
}

static bool is_plainly_address(const char *word)
{
    const char *type_end = word + strspn(word, ALPHANUMERICS "_");
    return !strchr(word, '=') &&
           ((text_starts(word, "aws_") && *type_end == '.') || text_starts(word, "data.aws_") ||
            (text_starts(word, "module.") && strstr(word, ".aws_")));
}

json_t *state_replace_addresses(const char *file, const json_t *words)
{
    json_t *state = file && file_exists(file) ? state_read(file) : json_object(), *replaced = json_array();
    if (!state)
        return NULL;
    FOR_EACH (word, words) {
        json_t *attributes = state_resource(state, str(word));
        if (!attributes && is_plainly_address(str(word)))
            return NULL;
        /* The IDs of IAM's resources are names, which a role and its profile often share. */
        const char *member = strstr(get_str(attributes, "arn"), ":iam::") ? "arn" : "id";
        push(replaced, get_str_or(attributes, member, str(word)));
    }
    return replaced;
}

static json_t *flatten(const json_t *state)
{
    json_t *flat = OBJECT("serial", get(state, "serial"));
    FOR_EACH_MEMBER (address, attributes, get(state, "resources"))
        FOR_EACH_MEMBER (path, value, path_flatten(attributes))
            json_object_set(flat, text_printf("%s.%s", address, path), value);
    return flat;
}

json_t *state_differences(const json_t *before, const json_t *after)
{
    return path_flat_differences(flatten(before), flatten(after));
}
