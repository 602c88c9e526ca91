#include "base/percent.h"
#include "base/problem.h"
#include "base/timestamp.h"
#include "handlers/core/dialect.h"
#include "server/wire/form.h"
#include "server/wire/input.h"
#include "server/wire/rest.h"
#include "server/wire/xml_input.h"

#include <string.h>

/* ---- Routes ---- */

/* If `labels` is given, it gets what each label matched, still escaped. A final slash means nothing, unless
 * a label takes it. */
static bool path_matches(const char *pattern, const char *path, json_t *labels)
{
    while (*pattern && !text_is(pattern, "/")) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t name_length = strcspn(++pattern, "+}");
        size_t length = pattern[name_length] == '+' ? strlen(path) : strcspn(path, "/");
        if (!length)
            return false;
        if (labels)
            set(labels, text_slice(pattern, name_length), text_slice(path, length));
        pattern = strchr(pattern, '}') + 1;
        path += length;
    }
    return !*path || text_is(path, "/");
}

static bool has_marks(const struct rest_route *route, const struct message *message)
{
    for (size_t i = 0; i < COUNT_OF(route->marks) && route->marks[i]; i++) {
        const char *mark = route->marks[i];
        if (!(*mark == '?' ? *message->query && json_object_get(message->fields, mark + 1)
                           : json_object_get(message->headers, mark) != NULL))
            return false;
    }
    return true;
}

const char *rest_action_of(const struct api *api, const struct message *message)
{
    for (const struct rest_route *route = api->routes; route->action; route++)
        if (text_is(route->method, message->method) && has_marks(route, message) &&
            path_matches(route->path, message->path, NULL))
            return route->action;
    return "";
}

/* ---- Members outside the body ---- */

static json_t *query_values(const char *query, const char *name)
{
    json_t *values = json_array();
    FOR_EACH (pair, text_split(query, "&")) {
        json_t *field = json_object();
        if (form_parse(field, str(pair), json_string_length(pair)))
            push(values, json_object_get(field, name));
    }
    return values;
}

/* A time may be written as HTTP's dates are. */
static json_t *with_usual_time(const struct member *member, json_t *value)
{
    int64_t time;
    if (member->shape->kind == SHAPE_TIMESTAMP && timestamp_parse_http(str(value), &time))
        return VALUE(timestamp_text(time));
    return value;
}

static json_t *from_query(const struct member *member, const struct message *message)
{
    json_t *value = json_object_get(message->fields, member->element);
    return value && member->shape->kind == SHAPE_LIST ? query_values(message->query, member->element)
                                                      : with_usual_time(member, value);
}

/* A signed URL carries Amazon's own headers in its query. */
static json_t *from_header(const struct member *member, const struct message *message)
{
    json_t *value = json_object_get(message->headers, member->key);
    if (!value && *message->query && text_starts(member->key, "x-amz-"))
        value = json_object_get(message->fields, member->key);
    if (!value)
        return NULL;
    return member->shape->kind == SHAPE_LIST ? text_split(str(value), ", ") : with_usual_time(member, value);
}

static json_t *from_headers(const struct member *member, const struct message *message)
{
    json_t *map = json_object();
    FOR_EACH_MEMBER (name, value, message->headers)
        if (text_starts(name, member->key))
            json_object_set_nocheck(map, name + strlen(member->key), value);
    return has(map, "") ? map : NULL;
}

static json_t *from_path(struct call *call, const char *escaped)
{
    const char *text = path_unescape(escaped, strlen(escaped));
    return text ? VALUE(text) : call_fail(call, "InvalidURI", "The path has %s", problem_text());
}

/* ---- The body ---- */

/* A blob stays where it is, for call_blob(). */
static json_t *from_body(struct call *call, const struct member *member)
{
    if (member->shape->kind == SHAPE_BLOB || !call->body.length)
        return NULL;
    if (member->place == IN_DOCUMENT)
        return xml_read(call, member->shape, member->element, call->body);
    if (call->body.length > XML_LARGEST)
        return call_invalid(call, "The body can be at most %zu MiB", XML_LARGEST / MIB);
    return json_stringn_nocheck((const char *)call->body.data, call->body.length);
}

static bool has_elements(const struct shape *shape)
{
    for (const struct member *member = shape->members; member->name; member++)
        if (member->place == IN_ELEMENT)
            return true;
    return false;
}

/* NULL if it is absent, or with the call failed. */
static json_t *read_member(struct call *call, const struct member *member, const struct message *message,
                           const json_t *labels)
{
    switch (member->place) {
    case IN_PATH:
        return from_path(call, get_str(labels, member->element));
    case IN_QUERY:
        return from_query(member, message);
    case IN_HEADER:
        return from_header(member, message);
    case IN_HEADERS:
        return from_headers(member, message);
    case IN_DOCUMENT:
    case IN_BODY:
        return from_body(call, member);
    default:
        return NULL;
    }
}

/* A wrong value in a document is a breach of its schema, which has the code of an unknown element. */
static json_t *blame_document(struct call *call, const struct shape *shape, const json_t *in)
{
    for (const struct member *member = shape->members; member->name; member++) {
        const json_t *document = member->place == IN_DOCUMENT ? get(in, member->name) : NULL;
        if (document && !input_check(call, member->shape, document, INPUT_TEXTUAL))
            call->error.code = call_code_or_invalid(call, call_dialect(call)->errors.unknown_parameter);
    }
    return NULL;
}

json_t *rest_decode(struct call *call, const struct operation *operation, const struct message *message)
{
    const struct shape *shape = operation->input;
    call->body = (struct bytes){ (const uint8_t *)buffer_text(message->body), message->body->length };
    json_t *in =
        call->body.length && has_elements(shape) ? xml_read(call, shape, NULL, call->body) : json_object();
    if (!in)
        return NULL;

    json_t *labels = json_object();
    path_matches(operation->route->path, message->path, labels);
    for (const struct member *member = shape->members; member->name; member++) {
        json_t *value = read_member(call, member, message, labels);
        if (call->error.code)
            return NULL;
        if (value)
            json_object_set_nocheck(in, member->name, value);
    }
    json_t *checked = input_check(call, shape, in, INPUT_TEXTUAL);
    return checked ? checked : blame_document(call, shape, in);
}
