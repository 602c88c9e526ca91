/* The versions of a key: how they are stored, found, added and removed. */
#include "handlers/s3/object.h"
#include "store/blob.h"
#include "store/ids.h"

#include <stdlib.h>
#include <string.h>

/* An ID starts with the version's Sequence, so that a listing can go on after one that was deleted. */
#define SEQUENCE_DIGITS 8
#define VERSION_ID_DIGITS 32
#define FILLER "placeholder\n"

/* ---- Names and IDs ---- */

static const char *path_of(const json_t *version)
{
    return text_concat(get_str(version, "Bucket"), "/", get_str(version, "Key"));
}

static const char *path_in(const json_t *bucket, const char *key)
{
    return text_concat(get_str(bucket, "Name"), "/", key);
}

/* A key may have line ends, which a record's ID may not. */
static const char *object_id(const char *path)
{
    const char *printable = text_printable(path);
    return text_is(printable, path) ? path : text_printf("%s~%s", printable, digest_name(path));
}

static const char *earlier_id(const char *path, const char *id)
{
    return text_printf("%s?versionId=%s", object_id(path), id);
}

static const char *name_at(const char *path, int64_t sequence, const char *id)
{
    return text_printf("%s" KEY_END "%0*x%s", path, SEQUENCE_DIGITS, ~(unsigned)sequence, id);
}

static const char *earlier_name(const json_t *version)
{
    return version ? name_at(path_of(version), get_int(version, "Sequence"), get_str(version, "VersionId"))
                   : NULL;
}

static const char *name_of(const json_t *version)
{
    return type_of_version(version) == &object_type ? path_of(version) : earlier_name(version);
}

static struct names names_in(struct collection collection)
{
    return (struct names){ collection, "names" };
}

struct names object_names(const struct call *call)
{
    return names_in(resource_collection(call, &object_type));
}

const char *version_name_seek(const struct call *call, const char *from)
{
    const char *object = names_seek(object_names(call), from);
    const char *earlier = names_seek(names_in(resource_collection(call, &version_type)), from);
    return !earlier || (object && strcmp(object, earlier) < 0) ? object : earlier;
}

static void keep_version_name(struct collection collection, const json_t *old, const json_t *version)
{
    names_replace(names_in(collection), earlier_name(old), earlier_name(version), "");
}

static const char *listed_cells(const json_t *object)
{
    return text_printf("%s" CELL_END "%s" CELL_END "%s" CELL_END "%s" CELL_END "%ld" CELL_END "%s" CELL_END,
                       get_str(object, "LastModified"), get_str(object, "ETag"),
                       get_str(object, "ChecksumAlgorithm"), get_str(object, "ChecksumType"),
                       get_int(object, "Size"), get_str(object, "StorageClass"));
}

static void keep_object_name(struct collection collection, const json_t *old, const json_t *object)
{
    names_replace(names_in(collection), old ? path_of(old) : NULL, object ? path_of(object) : NULL,
                  listed_cells(object));
}

static json_t *object_named(struct call *call, const char *name)
{
    return resource_find(call, &object_type, object_id(name));
}

static const char *path_in_arn(UNUSED const struct resource_type *type, const json_t *object)
{
    return path_of(object);
}

static json_t *find_by_path(struct call *call, UNUSED const struct resource_type *type, const char *path)
{
    return object_named(call, path);
}

static void complete_object(struct call *call, json_t *view)
{
    struct call there = *call;
    there.region =
        get_str_or(resource_find(call, &bucket_type, get_str(view, "Bucket")), "BucketRegion", call->region);
    set(view, "BucketRegion", there.region);
    encryption_show(&there, view, view);
}

static void object_falls_due(struct call *call, json_t *object)
{
    resource_put(call, &object_type, object);
    expiry_act(call, object);
}

static void version_falls_due(struct call *call, json_t *version)
{
    resource_put(call, &version_type, version);
    expiry_act(call, version);
}

const struct resource_type object_type = {
    .name = "s3:object",
    .id_member = "Id",
    .name_member = "Id",
    .not_found = "NoSuchKey",
    .global = true,
    .arn = { "", path_in_arn, find_by_path, .bare = true },
    .links = LINKS({ "Bucket", &bucket_type, LINK_BLOCKS }),
    .complete = complete_object,
    .on_due = object_falls_due,
    .on_store = keep_object_name,
    .needs = "Bucket Key ETag Size VersionId",
};

const struct resource_type version_type = {
    .name = "s3:object-version",
    .id_member = "Id",
    .not_found = "NoSuchVersion",
    .global = true,
    .arn = { "", .bare = true },
    .links = LINKS({ "Bucket", &bucket_type, LINK_BLOCKS }),
    .on_due = version_falls_due,
    .on_store = keep_version_name,
    .needs = "Bucket Key VersionId",
};

const struct resource_type *type_of_version(const json_t *version)
{
    return get_bool(version, "DeleteMarker") || has(version, "NoncurrentSince") ? &version_type
                                                                                : &object_type;
}

/* ---- Finding ---- */

json_t *object_find(struct call *call, const json_t *bucket, const char *key)
{
    return object_named(call, path_in(bucket, key));
}

static json_t *version_at(struct call *call, const char *path, const char *id)
{
    json_t *earlier = resource_find(call, &version_type, earlier_id(path, id));
    if (earlier)
        return earlier;
    json_t *object = object_named(call, path);
    return is(object, "VersionId", id) ? object : NULL;
}

json_t *version_find(struct call *call, const json_t *bucket, const char *key, const char *id)
{
    return version_at(call, path_in(bucket, key), id);
}

json_t *version_named(struct call *call, const char *name)
{
    size_t length = strcspn(name, KEY_END);
    if (!name[length])
        return object_named(call, name);
    return version_at(call, text_slice(name, length), name + length + strlen(KEY_END) + SEQUENCE_DIGITS);
}

static json_t *first_version_from(struct call *call, const char *path, const char *from)
{
    const char *name = version_name_seek(call, from);
    return text_is(name, path) || text_starts(name, text_printf("%s" KEY_END, path))
               ? version_named(call, name)
               : NULL;
}

json_t *version_latest(struct call *call, const json_t *bucket, const char *key)
{
    const char *path = path_in(bucket, key);
    return first_version_from(call, path, path);
}

json_t *version_before(struct call *call, const json_t *version)
{
    return first_version_from(call, path_of(version), key_after(earlier_name(version)));
}

const char *version_name_after(struct call *call, const json_t *bucket, const char *key, const char *id)
{
    const char *path = path_in(bucket, key);
    json_t *version = version_at(call, path, id);
    if (version)
        return key_after(name_of(version));
    /* Where a deleted null version stood is not known, so nothing of its key is passed over. */
    if (text_is(id, NULL_VERSION))
        return path;
    int64_t sequence = strtoll(text_slice(id, strnlen(id, SEQUENCE_DIGITS)), NULL, 16);
    bool older_is_object = get_int_or(object_named(call, path), "Sequence", sequence) < sequence;
    return older_is_object ? path : key_after(name_at(path, sequence, id));
}

bool version_check_id(struct call *call, const char *id)
{
    if (text_is(id, NULL_VERSION) ||
        (strlen(id) == VERSION_ID_DIGITS && text_made_of(id, ALPHANUMERICS "._")))
        return true;
    call_record_error(call, 400, "InvalidArgument", "Invalid version id specified");
    call->error.elements = OBJECT("ArgumentName", "versionId", "ArgumentValue", id);
    return false;
}

static json_t *fail_missing(struct call *call, const char *key, const char *id)
{
    if (id)
        call_record_error(call, 404, "NoSuchVersion", "The specified version does not exist.");
    else
        call_record_error(call, 404, "NoSuchKey", "The specified key does not exist.");
    call->error.elements = OBJECT("Key", key, "VersionId", id);
    return NULL;
}

static void refuse_marker(struct call *call)
{
    call_record_error(call, 405, "MethodNotAllowed",
                      "The specified method is not allowed against this resource.");
    call->error.elements =
        OBJECT("Method", action_is_read(call->action) ? "GET" : "PUT", "ResourceType", "DeleteMarker");
}

json_t *version_get(struct call *call, const json_t *bucket, const json_t *in)
{
    const char *key = get_str(in, "Key"), *id = get_str_or(in, "VersionId", NULL);
    if (id && !version_check_id(call, id))
        return NULL;
    json_t *version = id ? version_find(call, bucket, key, id) : object_find(call, bucket, key);
    if (!version && !id)
        version = version_latest(call, bucket, key);
    if (!version)
        return fail_missing(call, key, id);
    if (!get_bool(version, "DeleteMarker"))
        return version;

    if (id)
        refuse_marker(call);
    else
        fail_missing(call, key, NULL);
    call->error.headers = OBJECT("x-amz-delete-marker", YES, "x-amz-version-id", get(version, "VersionId"),
                                 "Allow", id ? "DELETE" : NULL);
    return NULL;
}

const char *version_id_shown(const json_t *bucket, const json_t *version)
{
    return has(bucket, "Versioning.Status") ? get_str(version, "VersionId") : NULL;
}

bool content_is_placeholder(const json_t *record)
{
    return get_int(record, "Size") && !has(record, "BlobId");
}

void content_read(const struct call *call, const json_t *record, int64_t offset, int64_t length,
                  struct buffer *out)
{
    if (!content_is_placeholder(record)) {
        blob_read(resource_collection(call, &object_type), record, (size_t)offset, (size_t)length, out);
        return;
    }
    buffer_reserve(out, out->length + (size_t)length);
    for (int64_t at = offset; at < offset + length; at++)
        buffer_add_char(out, FILLER[(size_t)at % strlen(FILLER)]);
}

struct bytes content_of(const struct buffer *buffer)
{
    return (struct bytes){ (const uint8_t *)buffer_text(buffer), buffer->length };
}

/* ---- Changing ---- */

void version_put(struct call *call, json_t *version)
{
    const struct resource_type *type = type_of_version(version);
    const char *path = path_of(version);
    set(version, "Id",
        type == &object_type ? object_id(path) : earlier_id(path, get_str(version, "VersionId")));
    resource_put(call, type, version);
}

/* With NULL for the time, it becomes the latest again. */
static void set_noncurrent_since(struct call *call, json_t *version, const char *time)
{
    resource_drop(call, type_of_version(version), version);
    set(version, "NoncurrentSince", time);
    unset(version, "Due");
    version_put(call, version);
}

static void free_bytes(struct call *call, const json_t *version)
{
    if (has(version, "BlobId"))
        blob_delete(resource_collection(call, &object_type), version);
}

static const char *new_version_id(struct call *call, const char *path, int64_t sequence)
{
    struct collection collection = resource_collection(call, &version_type);
    uint64_t hash = ids_occurrence_hash(collection, path, ids_count_occurrence(collection, path));
    return text_printf("%0*x%.*s", SEQUENCE_DIGITS, (unsigned)sequence, VERSION_ID_DIGITS - SEQUENCE_DIGITS,
                       digest_name(text_printf("%lx", hash)));
}

/* Makes way for a new version, and returns its Sequence. */
static int64_t supersede(struct call *call, const json_t *bucket, const json_t *version)
{
    const char *key = get_str(version, "Key"), *status = get_str(bucket, "Versioning.Status");
    json_t *latest = *status ? version_latest(call, bucket, key) : object_find(call, bucket, key);
    if (!latest)
        return 0;

    json_t *replaced = NULL;
    if (!text_is(status, "Enabled"))
        replaced =
            is(latest, "VersionId", NULL_VERSION) ? latest : version_find(call, bucket, key, NULL_VERSION);
    free_bytes(call, replaced);
    /* Storing a record of the same type and ID replaces it anyway. */
    if (replaced && type_of_version(replaced) != type_of_version(version))
        resource_drop(call, type_of_version(replaced), replaced);
    if (replaced == latest)
        return get_int(latest, "Sequence");
    set_noncurrent_since(call, latest, call_time(call));
    return (int64_t)(uint32_t)get_int(latest, "Sequence") + 1;
}

void version_add(struct call *call, const json_t *bucket, json_t *version, struct bytes bytes)
{
    const char *key = get_str(version, "Key"), *path = path_in(bucket, key);
    int64_t sequence = supersede(call, bucket, version);
    const char *id =
        is(bucket, "Versioning.Status", "Enabled") ? new_version_id(call, path, sequence) : NULL_VERSION;
    set(version, "Bucket", get(bucket, "Name"));
    set(version, "Sequence", sequence);
    set(version, "VersionId", id);
    set(version, "LastModified", call_time(call));
    if (!get_bool(version, "DeleteMarker")) {
        set(version, "Size", bytes.length);
        set(version, "BlobId", digest_name(text_concat(id, " ", path)));
        blob_put(resource_collection(call, &object_type), version, bytes);
    }
    version_put(call, version);
    expiry_schedule_key(call, bucket, key);
}

void version_remove(struct call *call, const json_t *bucket, const json_t *version)
{
    const char *key = get_str(version, "Key");
    free_bytes(call, version);
    resource_drop(call, type_of_version(version), version);
    json_t *latest = version_latest(call, bucket, key);
    if (has(latest, "NoncurrentSince"))
        set_noncurrent_since(call, latest, NULL);
    expiry_schedule_key(call, bucket, key);
}

json_t *version_delete_key(struct call *call, const json_t *bucket, const char *key)
{
    if (has(bucket, "Versioning.Status")) {
        json_t *marker = OBJECT("Key", key, "DeleteMarker", YES);
        version_add(call, bucket, marker, (struct bytes){ 0 });
        return marker;
    }
    json_t *object = object_find(call, bucket, key);
    if (object)
        version_remove(call, bucket, object);
    return NULL;
}
