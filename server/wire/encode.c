#include "server/wire/encode.h"

#include "base/memory.h"
#include "base/timestamp.h"
#include "server/wire/xml.h"

struct encoder {
    struct buffer *out;
    const struct api *api;
    const struct operation *operation;
    const char *request_id;
    const struct member *streamed; /* the list that encoder_emit() has opened */
};

static void write_value(struct buffer *xml, const char *element, const struct shape *shape,
                        const json_t *value);

static void write_members(struct buffer *xml, const struct shape *shape, const json_t *object,
                          const struct member *except)
{
    size_t left = json_object_size(object);
    for (const struct member *member = shape->members; member->name && left; member++) {
        const json_t *value = json_object_get(object, member->name);
        left -= value != NULL;
        if (value && member != except && !json_is_null(value))
            write_value(xml, member->element, member->shape, value);
    }
}

static void write_value(struct buffer *xml, const char *element, const struct shape *shape,
                        const json_t *value)
{
    if (shape->kind < SHAPE_STRUCTURE) {
        xml_leaf(xml, element, to_text(value));
        return;
    }
    xml_open(xml, element);
    if (shape->kind == SHAPE_STRUCTURE)
        write_members(xml, shape, value, NULL);
    FOR_EACH (item, shape->kind == SHAPE_LIST ? value : NULL)
        write_value(xml, shape->text, shape->item, item);
    xml_close(xml, element);
}

static const char *operation_element(const struct encoder *encoder, const char *suffix)
{
    return text_printf("%s%s", encoder->operation->name, suffix);
}

struct encoder *encoder_new(struct buffer *out, const struct api *api, const struct operation *operation,
                            const char *request_id)
{
    struct encoder *encoder = arena_alloc(sizeof *encoder);
    *encoder = (struct encoder){ .out = out, .api = api, .operation = operation, .request_id = request_id };
    if (api->protocol == PROTOCOL_JSON)
        return encoder;

    xml_begin(encoder->out, operation_element(encoder, "Response"), api->xml_namespace);
    if (api->protocol == PROTOCOL_EC2)
        xml_leaf(encoder->out, "requestId", request_id);
    else if (operation->output)
        xml_open(encoder->out, operation_element(encoder, "Result"));
    return encoder;
}

void encoder_emit(void *context, const char *member, const json_t *item)
{
    struct encoder *encoder = context;
    if (!encoder->streamed) {
        encoder->streamed = shape_member(encoder->operation->output, member);
        xml_open(encoder->out, encoder->streamed->element);
    }
    write_value(encoder->out, encoder->streamed->shape->text, encoder->streamed->shape->item, item);
}

static void finish_xml(struct encoder *encoder, const json_t *reply)
{
    struct buffer *xml = encoder->out;
    const struct shape *output = encoder->operation->output;
    if (encoder->streamed)
        xml_close(xml, encoder->streamed->element);
    if (output)
        write_members(xml, output, reply, encoder->streamed);

    if (encoder->api->protocol == PROTOCOL_QUERY) {
        if (output)
            xml_close(xml, operation_element(encoder, "Result"));
        xml_open(xml, "ResponseMetadata");
        xml_leaf(xml, "RequestId", encoder->request_id);
        xml_close(xml, "ResponseMetadata");
    } else if (!output) {
        xml_leaf(xml, "return", "true");
    }
    xml_close(xml, operation_element(encoder, "Response"));
}

void encoder_finish(struct encoder *encoder, const json_t *reply)
{
    const struct shape *output = encoder->operation->output;
    if (encoder->api->protocol == PROTOCOL_JSON)
        buffer_add_text(encoder->out,
                        output ? to_json(encode_json(output, reply, true), JSON_COMPACT) : "{}");
    else
        finish_xml(encoder, reply);
}

json_t *encode_json(const struct shape *shape, const json_t *value, bool numeric_times)
{
    int64_t time;
    if (!shape || shape->kind == SHAPE_STRUCTURE) {
        json_t *object = json_object();
        for (const struct member *member = shape ? shape->members : NULL; member && member->name; member++)
            if (get(value, member->name))
                set(object, member->name,
                    encode_json(member->shape, get(value, member->name), numeric_times));
        return object;
    }
    if (shape->kind == SHAPE_LIST) {
        json_t *array = json_array();
        FOR_EACH (item, value)
            push(array, encode_json(shape->item, item, numeric_times));
        return array;
    }
    if (shape->kind == SHAPE_TIMESTAMP && numeric_times && timestamp_parse(str(value), &time))
        return json_integer(time);
    return (json_t *)value;
}

static void write_error(struct buffer *xml, const struct call *call)
{
    xml_leaf(xml, "Code", call->error.code);
    xml_leaf(xml, "Message", call->error.message);
}

void encode_error(struct buffer *out, enum protocol protocol, const char *xml_namespace,
                  const struct call *call)
{
    switch (protocol) {
    case PROTOCOL_EC2:
        xml_begin(out, "Response", NULL);
        xml_open(out, "Errors");
        xml_open(out, "Error");
        write_error(out, call);
        xml_close(out, "Error");
        xml_close(out, "Errors");
        xml_leaf(out, "RequestID", call->request_id);
        xml_close(out, "Response");
        break;
    case PROTOCOL_QUERY:
        xml_begin(out, "ErrorResponse", xml_namespace);
        xml_open(out, "Error");
        xml_leaf(out, "Type", call->error.status < 500 ? "Sender" : "Receiver");
        write_error(out, call);
        xml_close(out, "Error");
        xml_leaf(out, "RequestId", call->request_id);
        xml_close(out, "ErrorResponse");
        break;
    case PROTOCOL_REST_XML:
        xml_begin(out, "Error", NULL);
        write_error(out, call);
        xml_close(out, "Error");
        break;
    case PROTOCOL_JSON:
        buffer_add_text(out, to_json(OBJECT("__type", call->error.code, "message",
                                            *call->error.message ? call->error.message : NULL),
                                     JSON_COMPACT));
        break;
    }
}
