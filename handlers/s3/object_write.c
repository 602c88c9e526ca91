/* PutObject, CopyObject and an object's ACL. */
#include "base/percent.h"
#include "handlers/s3/object.h"

#include <string.h>

#define LONGEST_KEY 1024
#define MOST_METADATA (2 * KIB)
#define STORAGE_CLASSES \
    "STANDARD REDUCED_REDUNDANCY STANDARD_IA ONEZONE_IA INTELLIGENT_TIERING GLACIER_IR GLACIER DEEP_ARCHIVE"

/* ---- New versions ---- */

bool object_check_key(struct call *call, const char *key)
{
    return strlen(key) <= LONGEST_KEY ||
           call_fail(call, "KeyTooLongError", "Your key is too long: it can have %d bytes", LONGEST_KEY);
}

/* A name travels in a header, which knows no case. */
static bool set_metadata(struct call *call, json_t *version, const json_t *given)
{
    size_t size = 0;
    unset(version, "Metadata");
    FOR_EACH_MEMBER (name, value, given) {
        if (!text_made_of(name, ALPHANUMERICS "!#$%&'*+-.^_`|~"))
            return call_invalid(call, "'%s' cannot be the name of metadata, as it cannot be a header's",
                                name);
        size += strlen(name) + json_string_length(value);
        json_object_set(object_at(version, "Metadata"), text_lower(name), value);
    }
    return size <= MOST_METADATA ||
           call_fail(call, "MetadataTooLarge",
                     "Your metadata headers exceed the maximum allowed metadata size of %zu bytes",
                     MOST_METADATA);
}

/* `from` is a request, or the source of a copy. */
static bool describe_content(struct call *call, json_t *version, const json_t *from)
{
    copy_members(version, from, CONTENT_HEADERS);
    if (!has(version, "ContentType"))
        set(version, "ContentType", "binary/octet-stream");
    return set_metadata(call, version, get(from, "Metadata"));
}

static bool set_grants(struct call *call, const json_t *bucket, json_t *version, const json_t *in)
{
    json_t *grants = acl_from_request(call, bucket, in);
    set(version, "Grants", acl_is_shared(grants) ? grants : NULL);
    return grants;
}

/* All but what a copy may take from its source. */
static json_t *bare_draft(struct call *call, const json_t *bucket, const json_t *in)
{
    const char *key = get_str(in, "Key"), *class = get_str_or(in, "StorageClass", "STANDARD");
    const char *redirect = get_str_or(in, "WebsiteRedirectLocation", NULL);
    if (!object_check_key(call, key))
        return NULL;
    if (!text_among(class, STORAGE_CLASSES))
        return call_fail(call, "InvalidStorageClass", "The storage class you specified is not valid");
    if (redirect && *redirect != '/' && !text_starts(redirect, "http://") &&
        !text_starts(redirect, "https://"))
        return call_fail(call, "InvalidRedirectLocation",
                         "The website redirect location must start with http://, https:// or /");
    call_ignores(in, "RequestPayer");

    json_t *version = OBJECT("Key", key, "StorageClass", class, "WebsiteRedirectLocation", redirect);
    bool is_valid =
        call_refuses(
            call, in,
            "WriteOffsetBytes ObjectLockEventHold ObjectLockEventHoldDurationDays ObjectLockEventHoldDurationYears") &&
        set_grants(call, bucket, version, in) && encryption_set(call, bucket, version, in) &&
        lock_set(call, bucket, version, in);
    return is_valid ? version : NULL;
}

json_t *version_draft(struct call *call, const json_t *bucket, const json_t *in)
{
    json_t *version = bare_draft(call, bucket, in);
    return version && describe_content(call, version, in) && object_tags_set(call, version, in) ? version
                                                                                                : NULL;
}

bool object_check_size(struct call *call, int64_t size)
{
    return size <= (int64_t)LARGEST_OBJECT ||
           call_fail(call, "EntityTooLarge", "An object can have at most %zu MiB in driftrig",
                     LARGEST_OBJECT / MIB);
}

json_t *version_added_reply(struct call *call, const json_t *bucket, const json_t *version)
{
    json_t *reply = OBJECT("ETag", get(version, "ETag"), "Expiration", expiry_header(bucket, version));
    if (!is(version, "VersionId", NULL_VERSION))
        set(reply, "VersionId", get(version, "VersionId"));
    checksum_show(reply, version);
    encryption_show(call, reply, version);
    return reply;
}

/* Without an algorithm from the request, it takes the fallback. */
static bool add_whole(struct call *call, const json_t *bucket, json_t *version, struct bytes bytes,
                      const char *fallback)
{
    const char *algorithm = checksum_algorithm(call, call->input);
    if (!algorithm)
        return false;
    set(version, "ChecksumAlgorithm", *algorithm ? algorithm : fallback);
    set(version, "ChecksumType", "FULL_OBJECT");
    if (!checksums_set(call, version, version, call->input, bytes))
        return false;
    version_add(call, bucket, version, bytes);
    return true;
}

static json_t *put_object(struct call *call, const json_t *in)
{
    struct bytes bytes = call_blob(call, in, "Body");
    json_t *bucket = bucket_get(call, in), *version = bucket ? version_draft(call, bucket, in) : NULL;
    if (!version || !object_check_size(call, (int64_t)bytes.length) ||
        !conditions_allow_write(call, bucket, in))
        return NULL;
    call_ignores(in, "ContentLength");
    return add_whole(call, bucket, version, bytes, DEFAULT_CHECKSUM)
               ? version_added_reply(call, bucket, version)
               : NULL;
}

/* ---- Copies ---- */

json_t *copy_source_parse(struct call *call, const char *text)
{
    if (text_starts(text, "arn:"))
        return call_unsupported(call, "access points");
    const char *query = strstr(text, "?versionId=");
    const char *path = path_unescape(text, query ? (size_t)(query - text) : strlen(text));
    if (text_starts(path, "/"))
        path++;
    const char *slash = path ? strchr(path, '/') : NULL;
    if (!slash || slash == path || !slash[1])
        return call_invalid(call,
                            "Copy Source must mention the source bucket and key: sourcebucket/sourcekey");
    return OBJECT("Bucket", text_slice(path, (size_t)(slash - path)), "Key", slash + 1, "VersionId",
                  query ? strchr(query, '=') + 1 : NULL);
}

json_t *copy_source_get(struct call *call, const json_t *in)
{
    json_t *named = copy_source_parse(call, get_str(in, "CopySource"));
    json_t *bucket = named ? resource_get(call, &bucket_type, get_str(named, "Bucket")) : NULL;
    if (!bucket)
        return NULL;
    if (!text_is(get_str_or(in, "ExpectedSourceBucketOwner", call->account), call->account))
        return call_fail(call, "AccessDenied", "The source bucket does not belong to the expected owner");

    json_t *source = version_get(call, bucket, named);
    if (!source && text_is(call->error.code, "MethodNotAllowed"))
        return call_fail(call, "InvalidRequest", "The source of a copy cannot be a delete marker");
    if (!source || !encryption_check_customer(call, source, in, "CopySource") ||
        !conditions_allow_copy(call, source, in) || !version_check_readable(call, source))
        return NULL;
    set(source, "ShownId", version_id_shown(bucket, source));
    return source;
}

static bool changes_nothing(const json_t *source, const json_t *in)
{
    bool is_itself = is(source, "Bucket", get_str(in, "Bucket")) && is(source, "Key", get_str(in, "Key")) &&
                     !strstr(get_str(in, "CopySource"), "?versionId=");
    return is_itself && !is(in, "MetadataDirective", "REPLACE") && !has(in, "StorageClass") &&
           !has(in, "WebsiteRedirectLocation") && !has(in, "ServerSideEncryption") &&
           !has(in, "SSECustomerKey") && !has(in, "ChecksumAlgorithm");
}

/* Unless a directive says REPLACE, S3 drops what the request brings, without a word. */
static bool follow_directives(struct call *call, json_t *copy, const json_t *source, const json_t *in)
{
    call_ignores(in, CONTENT_HEADERS " Metadata Tagging AnnotationDirective");
    if (!describe_content(call, copy, is(in, "MetadataDirective", "REPLACE") ? in : source))
        return false;
    if (is(in, "TaggingDirective", "REPLACE"))
        return object_tags_set(call, copy, in);
    set(copy, "Tags", get(source, "Tags"));
    return true;
}

static json_t *copy_object(struct call *call, const json_t *in)
{
    json_t *bucket = bucket_get(call, in), *source = bucket ? copy_source_get(call, in) : NULL;
    if (!source)
        return NULL;
    if (changes_nothing(source, in))
        return call_fail(
            call, "InvalidRequest",
            "This copy request is illegal because it is trying to copy an object to itself without changing the object's metadata, storage class, website redirect location or encryption attributes.");
    json_t *copy = bare_draft(call, bucket, in);
    if (!copy || !follow_directives(call, copy, source, in) || !conditions_allow_write(call, bucket, in))
        return NULL;

    struct buffer content = { 0 };
    content_read(call, source, 0, get_int(source, "Size"), &content);
    bool added = add_whole(call, bucket, copy, content_of(&content),
                           get_str_or(source, "ChecksumAlgorithm", DEFAULT_CHECKSUM));
    buffer_release(&content);
    if (!added)
        return NULL;

    json_t *reply = version_added_reply(call, bucket, copy), *result = json_object();
    copy_members(result, copy, "ETag LastModified");
    checksum_show(result, copy);
    set(reply, "CopyObjectResult", result);
    set(reply, "CopySourceVersionId", get(source, "ShownId"));
    return reply;
}

/* ---- ACLs ---- */

static json_t *get_object_acl(struct call *call, const json_t *in)
{
    call_ignores(in, "RequestPayer");
    json_t *bucket = bucket_get(call, in), *version = bucket ? version_get(call, bucket, in) : NULL;
    return version ? acl_reply(call, bucket, get(version, "Grants")) : NULL;
}

static json_t *put_object_acl(struct call *call, const json_t *in)
{
    call_ignores(in, "RequestPayer");
    json_t *bucket = bucket_get_to_configure(call, in),
           *version = bucket ? version_get(call, bucket, in) : NULL;
    if (!version || !set_grants(call, bucket, version, in))
        return NULL;
    version_put(call, version);
    return call_done();
}

const struct action object_write_actions[] = {
    { "CopyObject", copy_object, .secret = OBJECT_SECRETS },
    { "GetObjectAcl", get_object_acl },
    { "PutObject", put_object, .secret = OBJECT_SECRETS },
    { "PutObjectAcl", put_object_acl },
    { 0 },
};
