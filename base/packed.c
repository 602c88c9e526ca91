#include "base/packed.h"

#include "base/digest.h"

#include <cbor.h>
#include <string.h>

#define DEEPEST 64
#define UNTIL_BREAK SIZE_MAX /* the size of a container that does not state one */
#define BREAK 0xff
#define MAJOR_TYPE 0xe0
#define BYTES_IN_PIECES 0x5f
#define SHORT_TEXT 0x60 /* plus a length that is less than the next */
#define SHORT_TEXT_ROOM 24
#define TEXT_IN_PIECES 0x7f

static void write_text(struct buffer *out, const char *text, size_t length)
{
    unsigned char head[9];
    buffer_add(out, head, cbor_encode_string_start(length, head, sizeof head));
    buffer_add(out, text, length);
}

static size_t encode_head(const json_t *value, unsigned char *head, size_t size)
{
    json_int_t number = json_integer_value(value);
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return cbor_encode_map_start(json_object_size(value), head, size);
    case JSON_ARRAY:
        return cbor_encode_array_start(json_array_size(value), head, size);
    case JSON_INTEGER:
        return number < 0 ? cbor_encode_negint((uint64_t)(-1 - number), head, size)
                          : cbor_encode_uint((uint64_t)number, head, size);
    case JSON_REAL:
        return cbor_encode_double(json_real_value(value), head, size);
    case JSON_NULL:
        return cbor_encode_null(head, size);
    default:
        return cbor_encode_bool(json_is_true(value), head, size);
    }
}

void packed_write(struct buffer *out, const json_t *value)
{
    if (json_is_string(value)) {
        write_text(out, json_string_value(value), json_string_length(value));
        return;
    }
    unsigned char head[9];
    buffer_add(out, head, encode_head(value, head, sizeof head));
    if (json_is_array(value))
        FOR_EACH (element, value)
            packed_write(out, element);
    if (json_is_object(value))
        FOR_EACH_MEMBER (name, member, value) {
            write_text(out, name, strlen(name));
            packed_write(out, member);
        }
}

/* libcbor reports each item through a callback, which leaves it here. */
struct reader {
    const unsigned char *at, *end;
    json_t *value;
    size_t children;
    bool is_tag;
    struct bytes string; /* the latest, of either kind */
};

/* libcbor's own check of a string's length overflows. */
static bool is_within(const struct reader *reader, cbor_data start, size_t length)
{
    return start <= reader->end && length <= (size_t)(reader->end - start);
}

static void on_text(void *context, cbor_data text, size_t length)
{
    struct reader *reader = context;
    reader->string = (struct bytes){ text, length };
    if (is_within(reader, text, length))
        reader->value = json_stringn_nocheck((const char *)text, length);
}

static void on_bytes(void *context, cbor_data bytes, size_t length)
{
    struct reader *reader = context;
    reader->string = (struct bytes){ bytes, length };
    if (is_within(reader, bytes, length))
        reader->value = VALUE(bytes_to_base64(reader->string));
}

static void on_tag(void *reader, UNUSED uint64_t tag)
{
    ((struct reader *)reader)->is_tag = true;
}

static void on_array(void *context, size_t size)
{
    struct reader *reader = context;
    reader->value = json_array();
    reader->children = size;
}

static void on_map(void *context, size_t size)
{
    struct reader *reader = context;
    reader->value = json_object();
    reader->children = size;
}

static void on_open_array(void *reader)
{
    on_array(reader, UNTIL_BREAK);
}

static void on_open_map(void *reader)
{
    on_map(reader, UNTIL_BREAK);
}

static void on_null(void *reader)
{
    ((struct reader *)reader)->value = json_null();
}

#define SCALAR_CALLBACK(name, type, expression)          \
    static void name(void *reader, type x)               \
    {                                                    \
        ((struct reader *)reader)->value = (expression); \
    }

SCALAR_CALLBACK(on_bool, bool, json_boolean(x))
SCALAR_CALLBACK(on_short_real, float, json_real(x))
SCALAR_CALLBACK(on_real, double, json_real(x))
SCALAR_CALLBACK(on_uint8, uint8_t, json_integer(x))
SCALAR_CALLBACK(on_uint16, uint16_t, json_integer(x))
SCALAR_CALLBACK(on_uint32, uint32_t, json_integer(x))
SCALAR_CALLBACK(on_uint64, uint64_t, x <= INT64_MAX ? json_integer((json_int_t)x) : json_real((double)x))
SCALAR_CALLBACK(on_negint8, uint8_t, json_integer(~(json_int_t)x))
SCALAR_CALLBACK(on_negint16, uint16_t, json_integer(~(json_int_t)x))
SCALAR_CALLBACK(on_negint32, uint32_t, json_integer(~(json_int_t)x))
SCALAR_CALLBACK(on_negint64, uint64_t,
                x <= INT64_MAX ? json_integer(~(json_int_t)x) : json_real(-1 - (double)x))

static const struct cbor_callbacks *callbacks(void)
{
    static struct cbor_callbacks table;
    if (!table.string) {
        table = cbor_empty_callbacks;
        table.string = on_text;
        table.array_start = on_array;
        table.map_start = on_map;
        table.byte_string = on_bytes;
        table.tag = on_tag;
        table.indef_array_start = on_open_array;
        table.indef_map_start = on_open_map;
        table.float2 = table.float4 = on_short_real;
        table.null = table.undefined = on_null;
        table.boolean = on_bool;
        table.float8 = on_real;
        table.uint8 = on_uint8;
        table.uint16 = on_uint16;
        table.uint32 = on_uint32;
        table.uint64 = on_uint64;
        table.negint8 = on_negint8;
        table.negint16 = on_negint16;
        table.negint32 = on_negint32;
        table.negint64 = on_negint64;
    }
    return &table;
}

/* Reads a scalar, or the start of a container. The value is NULL if there is neither. */
static json_t *read_head(struct reader *reader)
{
    reader->value = NULL;
    reader->children = 0;
    do {
        reader->is_tag = false;
        size_t left = (size_t)(reader->end - reader->at);
        size_t read = left ? cbor_stream_decode(reader->at, left, callbacks(), reader).read : 0;
        reader->at += read < left ? read : left;
    } while (reader->is_tag);
    return reader->value;
}

static bool skip_break(struct reader *reader)
{
    bool is_there = reader->at < reader->end && *reader->at == BREAK;
    reader->at += is_there;
    return is_there;
}

static bool is_in_pieces(const struct reader *reader)
{
    return reader->at < reader->end && (*reader->at == TEXT_IN_PIECES || *reader->at == BYTES_IN_PIECES);
}

/* A string of unstated length is strings of its own kind, and then a break. */
static json_t *read_pieces(struct reader *reader)
{
    unsigned char head = *reader->at++;
    struct buffer whole = { 0 };
    bool is_sound = true;
    while (is_sound && !skip_break(reader)) {
        is_sound = reader->at < reader->end && (*reader->at & MAJOR_TYPE) == (head & MAJOR_TYPE) &&
                   read_head(reader);
        if (is_sound)
            buffer_add(&whole, reader->string.data, reader->string.length);
    }
    struct bytes joined = { (const uint8_t *)buffer_text(&whole), whole.length };
    json_t *value = head == TEXT_IN_PIECES ? json_stringn_nocheck((const char *)joined.data, joined.length)
                                           : VALUE(bytes_to_base64(joined));
    buffer_release(&whole);
    return is_sound ? value : NULL;
}

/* NULL unless it is a string that C can hold. */
static const char *name_of(const json_t *key)
{
    const char *name = json_string_value(key);
    return name && strlen(name) == json_string_length(key) ? name : NULL;
}

/* Half of a record's values are names, and nearly all are short enough to have their length in their first
 * byte. Such a one is copied out, which spares making a value of it. Returns NULL for any other. */
static const char *read_short_name(struct reader *reader, char name[SHORT_TEXT_ROOM])
{
    size_t length = reader->at < reader->end ? (size_t)*reader->at - SHORT_TEXT : SIZE_MAX;
    if (length >= SHORT_TEXT_ROOM || !is_within(reader, reader->at + 1, length))
        return NULL;
    for (size_t i = 0; i < length; i++)
        if (!(name[i] = (char)reader->at[1 + i]))
            return NULL;
    name[length] = '\0';
    reader->at += 1 + length;
    return name;
}

static json_t *read_value(struct reader *reader, int depth)
{
    if (depth > DEEPEST)
        return NULL;
    if (is_in_pieces(reader))
        return read_pieces(reader);
    json_t *value = read_head(reader);
    bool is_open = reader->children == UNTIL_BREAK;
    for (size_t left = reader->children; left; left--) {
        if (is_open && skip_break(reader))
            break;
        char room[SHORT_TEXT_ROOM];
        const char *name = NULL;
        if (json_is_object(value) && !(name = read_short_name(reader, room)))
            name = name_of(read_value(reader, depth + 1));
        json_t *child = read_value(reader, depth + 1);
        if (name ? json_object_set_nocheck(value, name, child) : json_array_append(value, child))
            return NULL;
    }
    return value;
}

json_t *packed_read(const void *bytes, size_t length)
{
    struct reader reader = { .at = bytes, .end = (const unsigned char *)bytes + length };
    json_t *value = read_value(&reader, 0);
    return reader.at == reader.end ? value : NULL;
}

static void count_items(void *left, size_t size)
{
    *(size_t *)left += size;
}

static void count_members(void *left, size_t size)
{
    *(size_t *)left += 2 * size;
}

/* Moves past that many values without building them. */
static void skip_values(struct reader *reader, size_t left)
{
    struct cbor_callbacks counters = cbor_empty_callbacks;
    counters.array_start = count_items;
    counters.map_start = count_members;
    for (; left; left--) {
        size_t read =
            cbor_stream_decode(reader->at, (size_t)(reader->end - reader->at), &counters, &left).read;
        if (!read)
            return;
        reader->at += read;
    }
}

json_t *packed_read_without(const void *bytes, size_t length, const char *name, struct packed_list *items)
{
    struct reader reader = { .at = bytes, .end = (const unsigned char *)bytes + length };
    *items = (struct packed_list){ 0 };
    json_t *object = read_head(&reader);
    if (!json_is_object(object))
        return NULL;

    for (size_t left = reader.children; left; left--) {
        const char *key = str(read_value(&reader, 1));
        json_t *member;
        if (strcmp(key, name) == 0) {
            member = read_head(&reader);
            *items = (struct packed_list){ reader.at, reader.end, reader.children };
            skip_values(&reader, items->left);
        } else {
            member = read_value(&reader, 1);
        }
        if (json_object_set_nocheck(object, key, member))
            return NULL;
    }
    return object;
}

json_t *packed_next(struct packed_list *items)
{
    if (!items->left)
        return NULL;
    struct reader reader = { .at = items->at, .end = items->end };
    json_t *item = read_value(&reader, 0);
    items->at = reader.at;
    items->left--;
    return item;
}
