#include "scenarios/terraform/fast/schema.h"

#include "base/file.h"
#include "base/text.h"
#include "scenarios/terraform/tools.h"

#include <arpa/inet.h>
#include <string.h>

#define FRAME_HEADER 5 /* a compression flag, and the length in four bytes */
#define FIELD(number) (UINT64_C(1) << (number))

/* The reply fields that are maps keyed by type name, from the plugin protocol's definition. */
static uint64_t typed_fields(const char *method)
{
    if (text_is(method,
                "/tfplugin5.Provider/GetSchema")) /* resources, data sources, ephemerals, lists, actions */
        return FIELD(2) | FIELD(3) | FIELD(8) | FIELD(9) | FIELD(11);
    return text_is(method, "/tfplugin5.Provider/GetResourceIdentitySchemas") ? FIELD(1) : 0;
}

bool schema_is_method(const char *method)
{
    return typed_fields(method);
}

struct span {
    const char *at, *end;
};

static bool read_varint(struct span *span, uint64_t *value)
{
    *value = 0;
    for (int shift = 0; span->at < span->end && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*span->at++;
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (!(byte & 0x80))
            return true;
    }
    return false;
}

static bool read_field(struct span *span, uint64_t *number, struct span *contents)
{
    enum {
        VARINT = 0,
        FIXED_64 = 1,
        LENGTH_DELIMITED = 2,
        FIXED_32 = 5
    };

    uint64_t tag, length = 0;
    if (!read_varint(span, &tag))
        return false;
    uint64_t kind = tag & 7;
    if (kind == FIXED_64 || kind == FIXED_32)
        length = kind == FIXED_64 ? 8 : 4;
    else if ((kind != VARINT && kind != LENGTH_DELIMITED) || !read_varint(span, &length))
        return false;
    length = kind == VARINT ? 0 : length;
    if (length > (uint64_t)(span->end - span->at))
        return false;

    *number = tag >> 3;
    *contents = (struct span){ span->at, span->at + length };
    span->at += length;
    return true;
}

/* A map's entry is a message whose field 1 is the key. */
static bool is_wanted(struct span entry, const json_t *types)
{
    uint64_t number;
    for (struct span key; read_field(&entry, &number, &key);)
        if (number == 1)
            return json_object_get(types, text_slice(key.at, (size_t)(key.end - key.at)));
    return true;
}

static bool is_one_frame(const struct buffer *reply)
{
    uint32_t length;
    if (reply->length < FRAME_HEADER || reply->data[0])
        return false;
    memcpy(&length, reply->data + 1, sizeof length);
    return ntohl(length) == reply->length - FRAME_HEADER;
}

bool schema_trim(struct buffer *out, const char *method, const struct buffer *reply, const json_t *types)
{
    if (!is_one_frame(reply))
        return false;

    struct buffer kept = { 0 };
    struct span message = { reply->data + FRAME_HEADER, reply->data + reply->length }, contents;
    for (uint64_t number, maps = typed_fields(method); message.at < message.end;) {
        const char *start = message.at;
        if (!read_field(&message, &number, &contents)) {
            buffer_release(&kept);
            return false;
        }
        if (number >= 64 || !(maps & FIELD(number)) || is_wanted(contents, types))
            buffer_add(&kept, start, (size_t)(message.at - start));
    }
    buffer_add_char(out, 0);
    buffer_add(out, &(uint32_t){ htonl((uint32_t)kept.length) }, sizeof(uint32_t));
    buffer_add(out, kept.data, kept.length);
    buffer_release(&kept);
    return true;
}

static const char *cache_file(const char *identity, const char *method)
{
    return text_printf("%s/schemas/%s-%s", tools_cache(), identity, file_name(method));
}

bool schema_load(struct buffer *reply, const char *identity, const char *method)
{
    if (file_read_bytes(cache_file(identity, method), GIB, reply) && is_one_frame(reply))
        return true;
    buffer_release(reply);
    return false;
}

void schema_save(const struct buffer *reply, const char *identity, const char *method)
{
    const char *file = cache_file(identity, method);
    if (!folder_make(file_folder(file)) || !file_write(file, reply->data, reply->length))
        return; /* without the cache, the provider is asked each time */
}
