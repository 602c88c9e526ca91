#include "server/wire/decode.h"

#include "base/digest.h"
#include "base/timestamp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The same throughout EC2, though its model does not say so. It bounds the cost of a wildcard filter. */
#define LONGEST_DESCRIPTION 255

struct decoder {
    struct call *call;
    enum protocol protocol;
    bool from_form; /* scalars are text, and lists are objects keyed by index */
};

static const char *code_for(const struct decoder *decoder, const char *ec2_code)
{
    if (decoder->protocol == PROTOCOL_EC2)
        return ec2_code;
    return decoder->protocol == PROTOCOL_JSON ? "ValidationException" : "ValidationError";
}

static json_t *fail_value(const struct decoder *decoder, const char *name, const json_t *value,
                          const char *expected)
{
    return call_fail(decoder->call, code_for(decoder, "InvalidParameterValue"),
                     "Value (%s) for parameter %s is invalid: expected %s", text_clip(to_text(value), 80),
                     name, expected);
}

static json_t *check_integer(const struct decoder *decoder, int64_t most, const char *name,
                             const json_t *value)
{
    int64_t number;
    if ((decoder->from_form || json_is_integer(value)) &&
        text_to_int(to_text(value), -most - 1, most, &number))
        return json_integer(number);
    return fail_value(decoder, name, value, text_printf("a whole number up to %ld", most));
}

static json_t *check_double(const struct decoder *decoder, const char *name, const json_t *value)
{
    char *end;
    double number = strtod(to_text(value), &end);
    bool valid = (decoder->from_form || json_is_number(value)) && !*end && isfinite(number);
    return valid ? json_real(number) : fail_value(decoder, name, value, "a number");
}

static json_t *check_timestamp(const struct decoder *decoder, const char *name, const json_t *value)
{
    int64_t time = 0;
    double seconds = json_number_value(value);
    if (json_is_number(value) ? seconds < 0 || seconds > LAST_TIMESTAMP : !timestamp_parse(str(value), &time))
        return fail_value(decoder, name, value, "a time");
    return VALUE(timestamp_text(time + (int64_t)seconds));
}

static json_t *check_string(const struct decoder *decoder, const struct shape *shape, const char *name,
                            const json_t *value)
{
    if (!json_is_string(value) || !text_is_clean(str(value), json_string_length(value)))
        return fail_value(decoder, name, value, "text without control characters");
    if (shape->kind == SHAPE_BLOB && !bytes_from_base64(str(value)).data)
        return fail_value(decoder, name, value, "base64");
    if (shape->text && *str(value) && !text_among(str(value), shape->text))
        return fail_value(decoder, name, value,
                          text_printf("one of %s", text_replace(shape->text, " ", ", ")));
    return (json_t *)value;
}

static json_t *check(const struct decoder *decoder, const struct shape *shape, const char *name,
                     const json_t *value);

static json_t *check_structure(const struct decoder *decoder, const struct shape *shape, const json_t *value)
{
    json_t *checked = json_object();
    FOR_EACH_MEMBER (name, given, value) {
        const struct member *member = shape_member(shape, name);
        if (!member)
            return call_fail(decoder->call, code_for(decoder, "UnknownParameter"),
                             "The parameter %s is not recognized", name);
        if (decoder->protocol == PROTOCOL_EC2 && text_ends(name, "Description") &&
            text_characters(get_str_or(given, "Value", str(given))) > LONGEST_DESCRIPTION)
            return fail_value(decoder, name, given,
                              text_printf("at most %d characters", LONGEST_DESCRIPTION));
        /* In a form, an empty value stands for an unset one unless it could be text or a list. */
        enum shape_kind kind = member->shape->kind;
        bool blank = decoder->from_form && is(given, "", "") && kind != SHAPE_STRING && kind != SHAPE_BLOB &&
                     kind != SHAPE_LIST;
        if (!json_is_null(given) && !blank &&
            json_object_set_nocheck(checked, name, check(decoder, member->shape, name, given)))
            return NULL;
    }
    for (const struct member *member = shape->members; member->name; member++) {
        bool may_be_empty = decoder->protocol != PROTOCOL_EC2 || member->shape->kind == SHAPE_STRUCTURE;
        if (member->required &&
            !(may_be_empty ? get(checked, member->name) != NULL : has(checked, member->name)))
            return call_fail(decoder->call, code_for(decoder, "MissingParameter"),
                             "The request must contain the parameter %s", member->name);
    }
    return checked;
}

static json_t *check_list(const struct decoder *decoder, const struct shape *shape, const char *name,
                          const json_t *value)
{
    if (!decoder->from_form && (!json_is_array(value) || json_array_size(value) > DECODE_LONGEST_LIST))
        return fail_value(decoder, name, value, text_printf("a list of up to %d", DECODE_LONGEST_LIST));

    json_t *checked = json_array();
    FOR_EACH (item, decoder->from_form ? sorted_keys(value) : value)
        if (push(checked, check(decoder, shape->item, name,
                                decoder->from_form ? json_object_get(value, str(item)) : item)))
            return NULL;
    return checked;
}

static json_t *check(const struct decoder *decoder, const struct shape *shape, const char *name,
                     const json_t *value)
{
    switch (shape->kind) {
    case SHAPE_INTEGER:
    case SHAPE_LONG:
        return check_integer(decoder, shape->kind == SHAPE_LONG ? INT64_MAX : INT32_MAX, name, value);
    case SHAPE_DOUBLE:
        return check_double(decoder, name, value);
    case SHAPE_BOOLEAN:
        if ((decoder->from_form || json_is_boolean(value)) &&
            text_among(text_lower(to_text(value)), "true false"))
            return json_boolean(text_is(text_lower(to_text(value)), "true"));
        return fail_value(decoder, name, value, "true or false");
    case SHAPE_TIMESTAMP:
        return check_timestamp(decoder, name, value);
    case SHAPE_STRUCTURE:
        return json_is_object(value) ? check_structure(decoder, shape, value)
                                     : fail_value(decoder, name, value, "a structure");
    case SHAPE_LIST:
        return check_list(decoder, shape, name, value);
    case SHAPE_MAP:
        return call_unsupported(decoder->call, text_printf("the parameter %s", name));
    default:
        return check_string(decoder, shape, name, value);
    }
}

json_t *decode_json(struct call *call, enum protocol protocol, const struct shape *shape,
                    const json_t *document)
{
    return check(&(struct decoder){ call, protocol }, shape, "input", document);
}

/* Takes one step of a form key such as "Filter.1.Value.2": moves *shape on, and names the slot. */
static const char *take_step(const struct decoder *decoder, const struct shape **shape, char **rest)
{
    const char *step = strsep(rest, ".");
    if ((*shape)->kind == SHAPE_STRUCTURE) {
        for (const struct member *member = (*shape)->members; member->name; member++) {
            if (strcasecmp(member->key, step) == 0) {
                *shape = member->shape;
                return member->name;
            }
        }
    } else if ((*shape)->kind == SHAPE_LIST) {
        int64_t index;
        if (decoder->protocol == PROTOCOL_QUERY)
            step = strsep(rest, ".");
        *shape = (*shape)->item;
        if (text_to_int(step, 0, DECODE_LONGEST_LIST, &index))
            return text_printf("%05ld", index);
        if (text_made_of(step, DIGITS))
            return call_fail(decoder->call, code_for(decoder, "InvalidParameterValue"),
                             "A list holds at most %d items", DECODE_LONGEST_LIST);
    }
    return NULL;
}

static bool place_field(const struct decoder *decoder, const struct shape *shape, json_t *tree,
                        const char *key, json_t *value)
{
    for (char *rest = text_copy(key);;) {
        const char *slot = take_step(decoder, &shape, &rest);
        bool stops_short = !rest && shape->kind >= SHAPE_STRUCTURE && *str(value);
        if (!slot || stops_short)
            return !decoder->call->error.code &&
                   call_fail(decoder->call, code_for(decoder, "UnknownParameter"),
                             "The parameter %s is not recognized", key);

        json_t *branch = json_object_get(tree, slot);
        if (!json_is_object(branch))
            json_object_set_nocheck(tree, slot, branch = rest ? json_object() : value);
        if (!rest)
            return true;
        tree = branch;
    }
}

static bool is_envelope(const char *key)
{
    return text_starts(key, "X-Amz-") ||
           text_among(
               key,
               "Action Version AWSAccessKeyId Signature SignatureMethod SignatureVersion Timestamp Expires SecurityToken");
}

json_t *decode_form(struct call *call, enum protocol protocol, const struct shape *shape,
                    const json_t *fields)
{
    struct decoder decoder = { call, protocol, .from_form = true };
    json_t *tree = json_object();
    FOR_EACH_MEMBER (key, value, fields)
        if (!is_envelope(key) && !place_field(&decoder, shape, tree, key, value))
            return NULL;
    return check_structure(&decoder, shape, tree);
}
