/* What S3 says of an object's encryption, and what it asks of those who read it. */
#include "handlers/s3/object.h"

#include <nettle/aes.h>

#define DEFAULT_KMS_KEY "alias/aws/s3"

static const char *customer_member(const json_t *in, const char *prefix, const char *name)
{
    return get_str(in, text_concat(prefix, "SSECustomer", name));
}

/* The MD5 of the customer's key: "" if the input has none, and NULL with the call failed. */
static const char *customer_key_md5(struct call *call, const json_t *in, const char *prefix)
{
    const char *algorithm = customer_member(in, prefix, "Algorithm"),
               *key = customer_member(in, prefix, "Key");
    if (!*algorithm && !*key)
        return "";
    if (!*algorithm || !*key)
        return call_invalid(call, "Encryption with a customer's key needs both the algorithm and the key");
    if (!text_is(algorithm, "AES256"))
        return call_fail(call, "InvalidEncryptionAlgorithmError", "The valid encryption algorithm is AES256");
    struct bytes bytes = bytes_from_base64(key);
    if (bytes.length != AES256_KEY_SIZE)
        return call_invalid(call, "The secret key was invalid for the specified algorithm.");
    const char *md5 = bytes_to_base64(digest_md5(bytes));
    if (!text_is(customer_member(in, prefix, "KeyMD5"), md5))
        return call_invalid(call,
                            "The calculated MD5 hash of the key did not match the hash that was provided.");
    return md5;
}

static bool set_customer_key(struct call *call, const json_t *rule, json_t *version, const json_t *in,
                             const char *md5)
{
    if (has(in, "ServerSideEncryption"))
        return call_invalid(call, "A customer's key cannot be combined with another kind of encryption");
    if (list_contains(get(rule, "BlockedEncryptionTypes.EncryptionType"), "SSE-C"))
        return call_fail(call, "AccessDenied",
                         "This bucket has blocked uploads that are encrypted with a customer's key (SSE-C)");
    set(version, "SSECustomerAlgorithm", "AES256");
    set(version, "SSECustomerKeyMD5", md5);
    return true;
}

bool encryption_set(struct call *call, const json_t *bucket, json_t *version, const json_t *in)
{
    const json_t *rule = get(bucket, "ServerSideEncryptionConfiguration.Rules[0]");
    const json_t *usual = get(rule, "ApplyServerSideEncryptionByDefault");
    const char *md5 = customer_key_md5(call, in, "");
    if (!md5 || *md5)
        return md5 && set_customer_key(call, rule, version, in, md5);

    const char *asked = get_str(in, "ServerSideEncryption"), *key = get_str(in, "SSEKMSKeyId");
    if (*key && !text_starts(asked, "aws:kms"))
        return call_invalid(
            call,
            "Server Side Encryption with AWS KMS managed key requires HTTP header x-amz-server-side-encryption : aws:kms");
    const char *algorithm = *asked ? asked : get_str_or(usual, "SSEAlgorithm", "AES256");
    if (!text_among(algorithm, "AES256 aws:kms aws:kms:dsse"))
        return call_invalid(call, "The encryption method specified is not supported");
    bool has_bucket_key = get_bool_or(in, "BucketKeyEnabled", get_bool(rule, "BucketKeyEnabled"));
    call_ignores(in, "SSEKMSEncryptionContext");
    set(version, "ServerSideEncryption", algorithm);
    if (text_is(algorithm, "AES256"))
        return true;

    /* A request that asks for KMS and names no key gets AWS's key, and not the bucket's. */
    if (!*key)
        key = get_str_or(*asked ? NULL : usual, "KMSMasterKeyID", DEFAULT_KMS_KEY);
    set(version, "SSEKMSKeyId", call_kms_key_id(call, key));
    set(version, "BucketKeyEnabled", has_bucket_key && text_is(algorithm, "aws:kms") ? YES : NULL);
    return encryption_check_key(call, version);
}

bool encryption_check_key(struct call *call, const json_t *version)
{
    const char *key = get_str(version, "SSEKMSKeyId");
    return !*key || call_kms_key_check(call, key, "KMS.DisabledException");
}

bool encryption_check_customer(struct call *call, const json_t *version, const json_t *in, const char *prefix)
{
    const char *needed = get_str(version, "SSECustomerKeyMD5"), *given = customer_key_md5(call, in, prefix);
    if (!given || text_is(given, needed))
        return given;
    if (!*needed)
        return call_fail(call, "InvalidRequest",
                         "The encryption parameters are not applicable to this object.");
    if (!*given)
        return call_fail(call, "InvalidRequest",
                         "The object is encrypted with a customer's key, which the request must bring");
    return call_fail(call, "AccessDenied", "The object is encrypted with another key than the request's");
}

void encryption_show(const struct call *call, json_t *reply, const json_t *version)
{
    copy_members(reply, version,
                 "ServerSideEncryption BucketKeyEnabled SSECustomerAlgorithm SSECustomerKeyMD5");
    if (has(version, "SSEKMSKeyId"))
        set(reply, "SSEKMSKeyId", call_kms_key_arn(call, get_str(version, "SSEKMSKeyId")));
}
