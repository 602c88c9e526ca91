/* ETags, Content-MD5 and the additional checksums. */
#include "base/crc.h"
#include "handlers/s3/object.h"

#include <nettle/md5.h>
#include <nettle/sha2.h>
#include <string.h>
#include <zlib.h>

/* ---- Algorithms ---- */

static struct bytes big_endian(uint64_t number, size_t length)
{
    uint8_t *bytes = arena_alloc(length);
    for (size_t i = length; i--; number >>= 8)
        bytes[i] = (uint8_t)number;
    return (struct bytes){ bytes, length };
}

static struct bytes digest_crc32(struct bytes input)
{
    return big_endian(crc32_z(0, input.data, input.length), sizeof(uint32_t));
}

static struct bytes digest_crc32c(struct bytes input)
{
    return big_endian(crc_castagnoli(input), sizeof(uint32_t));
}

static struct bytes digest_crc64nvme(struct bytes input)
{
    return big_endian(crc_nvme(input), sizeof(uint64_t));
}

static struct bytes digest_sha512(struct bytes input)
{
    struct sha512_ctx context;
    uint8_t *digest = arena_alloc(SHA512_DIGEST_SIZE);
    sha512_init(&context);
    sha512_update(&context, input.length, input.data);
    sha512_digest(&context, SHA512_DIGEST_SIZE, digest);
    return (struct bytes){ digest, SHA512_DIGEST_SIZE };
}

static const struct algorithm {
    const char *name, *member;
    struct bytes (*digest)(struct bytes input); /* NULL if it is not emulated */
} algorithms[] = {
    { "CRC32", "ChecksumCRC32", digest_crc32 },
    { "CRC32C", "ChecksumCRC32C", digest_crc32c },
    { "CRC64NVME", "ChecksumCRC64NVME", digest_crc64nvme },
    { "MD5", "ChecksumMD5", digest_md5 },
    { "SHA1", "ChecksumSHA1", digest_sha1 },
    { "SHA256", "ChecksumSHA256", digest_sha256 },
    { "SHA512", "ChecksumSHA512", digest_sha512 },
    { "XXHASH128", "ChecksumXXHASH128" },
    { "XXHASH3", "ChecksumXXHASH3" },
    { "XXHASH64", "ChecksumXXHASH64" },
    { 0 },
};

/* The zeroed entry if there is none. */
static const struct algorithm *algorithm_named(const char *name)
{
    const struct algorithm *algorithm = algorithms;
    while (algorithm->name && !text_is(algorithm->name, name))
        algorithm++;
    return algorithm;
}

const char *checksum_member(const char *algorithm)
{
    const char *member = algorithm_named(algorithm)->member;
    return member ? member : "Checksum";
}

const char *checksum_of(const char *name, struct bytes bytes)
{
    const struct algorithm *algorithm = algorithm_named(name);
    return algorithm->digest ? bytes_to_base64(algorithm->digest(bytes)) : NULL;
}

const char *checksum_of_parts(const char *algorithm, const json_t *parts)
{
    struct buffer joined = { 0 };
    FOR_EACH (part, parts) {
        struct bytes checksum = bytes_from_base64(get_str(part, "Checksum"));
        if (checksum.length)
            buffer_add(&joined, checksum.data, checksum.length);
    }
    const char *checksum = checksum_of(algorithm, content_of(&joined));
    buffer_release(&joined);
    return checksum ? text_printf("%s-%zu", checksum, count(parts, "")) : NULL;
}

/* ---- Requests and replies ---- */

const char *checksum_algorithm(struct call *call, const json_t *in)
{
    const char *name = text_upper(get_str(in, "ChecksumAlgorithm"));
    for (const struct algorithm *each = algorithms; each->name; each++) {
        if (!has(in, each->member))
            continue;
        if (*name && !text_is(name, each->name))
            return call_fail(
                call, "InvalidRequest",
                "Expecting a single x-amz-checksum- header, of the algorithm that the request names");
        name = each->name;
    }
    if (*name && !algorithm_named(name)->digest)
        return call_unsupported(call, text_printf("the checksum %s", name));
    return name;
}

void checksum_show(json_t *reply, const json_t *record)
{
    set(reply, checksum_member(get_str(record, "ChecksumAlgorithm")), get(record, "Checksum"));
    set(reply, "ChecksumType", get(record, "ChecksumType"));
}

void checksum_take_shown(json_t *record)
{
    for (const struct algorithm *each = algorithms; each->name; each++) {
        if (has(record, each->member))
            overlay(record, OBJECT("ChecksumAlgorithm", each->name, "Checksum", get(record, each->member)));
        unset(record, each->member);
    }
}

static bool check_content_md5(struct call *call, const json_t *in, struct bytes md5)
{
    if (!get(in, "ContentMD5"))
        return true;
    struct bytes given = bytes_from_base64(get_str(in, "ContentMD5"));
    if (given.length != MD5_DIGEST_SIZE)
        return call_fail(call, "InvalidDigest", "The Content-MD5 you specified was invalid.");
    return !memcmp(given.data, md5.data, md5.length) ||
           call_fail(call, "BadDigest", "The Content-MD5 you specified did not match what we received.");
}

static bool check_checksum(struct call *call, const json_t *in, const char *algorithm, const char *checksum)
{
    const char *given = get_str_or(in, checksum_member(algorithm), checksum);
    if (text_is(given, checksum))
        return true;
    if (bytes_from_base64(given).length != bytes_from_base64(checksum).length)
        return call_fail(call, "InvalidRequest", "Value for x-amz-checksum-%s header is invalid.",
                         text_lower(algorithm));
    return call_fail(call, "BadDigest", "The %s you specified did not match the calculated checksum.",
                     algorithm);
}

/* Only under S3's own keys is it the MD5 of the bytes, which is why `etag = filemd5(...)` never settles with
 * KMS. */
static const char *etag_of(struct bytes md5, const json_t *encrypted)
{
    const char *hex = bytes_to_hex(md5);
    const char *key = get_str_or(encrypted, "SSEKMSKeyId", get_str(encrypted, "SSECustomerKeyMD5"));
    return text_printf("\"%s\"", *key ? digest_name(text_printf("%s %s", key, hex)) : hex);
}

bool checksums_set(struct call *call, json_t *record, const json_t *encrypted, const json_t *in,
                   struct bytes bytes)
{
    struct bytes md5 = digest_md5(bytes);
    const char *algorithm = get_str(record, "ChecksumAlgorithm"), *checksum = checksum_of(algorithm, bytes);
    set(record, "ETag", etag_of(md5, encrypted));
    set(record, "Checksum", checksum);
    return check_content_md5(call, in, md5) && (!checksum || check_checksum(call, in, algorithm, checksum));
}
