#include "store/blob.h"

#include "base/contract.h"
#include "base/problem.h"
#include "base/text.h"
#include "store/raw.h"

#include <cbor.h>
#include <string.h>
#include <sys/param.h>

/* With its head and LMDB's, a full chunk just fits whole pages. Snapshots depend on this number. */
#define CHUNK (128 * KIB - 32)
#define LONGEST_HEAD 9

static const char *chunk_key(struct collection owner, const char *id)
{
    return text_concat(owner.account, "/", owner.region, "/", BLOB_TYPE, "/", id);
}

/* The key of the chunk that has the byte at this offset. */
static const char *key_at(struct collection owner, const json_t *record, size_t offset)
{
    return chunk_key(owner, text_printf("%s/%04zu", get_str(record, "BlobId"), offset / CHUNK));
}

static size_t size_of(const json_t *record)
{
    return (size_t)get_int(record, "Size");
}

static void chunk_put(const char *key, struct bytes chunk)
{
    uint8_t head[LONGEST_HEAD];
    size_t length = cbor_encode_bytestring_start(chunk.length, head, sizeof head);
    store_put_raw(TABLE_RECORDS, key, (struct bytes){ head, length }, chunk);
}

/* `data` is NULL unless the chunk is there, and as long as the record's size implies. */
static struct bytes chunk_at(struct collection owner, const json_t *record, size_t offset)
{
    uint8_t head[LONGEST_HEAD];
    size_t length = MIN(CHUNK, size_of(record) - offset / CHUNK * CHUNK);
    size_t head_length = cbor_encode_bytestring_start(length, head, sizeof head);
    struct bytes value = store_get_raw(TABLE_RECORDS, key_at(owner, record, offset));
    if (value.length != head_length + length)
        return (struct bytes){ 0 };
    return (struct bytes){ value.data + head_length, length };
}

void blob_put(struct collection owner, const json_t *record, struct bytes bytes)
{
    for (size_t at = 0; at < bytes.length; at += CHUNK)
        chunk_put(key_at(owner, record, at),
                  (struct bytes){ bytes.data + at, MIN(CHUNK, bytes.length - at) });
}

void blob_delete(struct collection owner, const json_t *record)
{
    for (size_t at = 0; at < size_of(record); at += CHUNK)
        store_delete(TABLE_RECORDS, key_at(owner, record, at));
}

void blob_read(struct collection owner, const json_t *record, size_t offset, size_t length,
               struct buffer *out)
{
    buffer_reserve(out, out->length + length);
    for (size_t end = offset + length; offset < end;) {
        struct bytes chunk = chunk_at(owner, record, offset);
        if (!chunk.data) /* the store has failed, and the commit will say so */
            return;
        size_t taken = MIN(chunk.length - offset % CHUNK, end - offset);
        buffer_add(out, chunk.data + offset % CHUNK, taken);
        offset += taken;
    }
}

bool blob_restore_chunk(struct collection collection, const char *id, const json_t *base64)
{
    if (!text_made_of(id, HEX_DIGITS "/") || strlen(id) > LONGEST_ID)
        return problem("the name should be a BlobId, a slash and a number");
    struct bytes chunk = bytes_from_base64(str(base64));
    if (!chunk.length || chunk.length > CHUNK)
        return problem("expected 1 to %zu bytes in base64", CHUNK);
    chunk_put(chunk_key(collection, id), chunk);
    return true;
}

bool blob_check(struct collection owner, const json_t *record)
{
    if (!get(record, "BlobId"))
        return true;
    if (size_of(record) > LARGEST_OBJECT)
        return problem("Size should be from 0 to %zu", LARGEST_OBJECT);
    for (size_t at = 0; at < size_of(record); at += CHUNK)
        if (!chunk_at(owner, record, at).data)
            return problem("Size is %zu, but \"" BLOB_TYPE "\" does not hold that many under its BlobId",
                           size_of(record));
    return true;
}
