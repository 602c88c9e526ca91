/* Access control lists, of buckets and of objects. */
#include "handlers/s3/s3.h"

#include <string.h>

#define GROUP(name) "http://acs.amazonaws.com/groups/" name
#define ALL_USERS GROUP("global/AllUsers")
#define AUTHENTICATED_USERS GROUP("global/AuthenticatedUsers")
#define LOG_DELIVERY GROUP("s3/LogDelivery")
#define EC2_READER "6aa5a366c34c1cbe25dc49211496e913e0351eb0e8c37aa3477e40942ec6b97c"
#define CANONICAL_ID_LENGTH 64
#define MOST_GRANTS 100

/* What each gives besides the owner's full control. One account owns both a bucket and its objects. */
static const struct canned_acl {
    const char *name, *uri, *id, *permissions;
} canned_acls[] = {
    { "private" },
    { "bucket-owner-read" },
    { "bucket-owner-full-control" },
    { "public-read", ALL_USERS, NULL, "READ" },
    { "public-read-write", ALL_USERS, NULL, "READ WRITE" },
    { "authenticated-read", AUTHENTICATED_USERS, NULL, "READ" },
    { "log-delivery-write", LOG_DELIVERY, NULL, "WRITE READ_ACP" },
    { "aws-exec-read", NULL, EC2_READER, "READ" },
    { 0 },
};

static const struct grant_header {
    const char *member, *permission;
} grant_headers[] = {
    { "GrantFullControl", "FULL_CONTROL" }, { "GrantRead", "READ" },
    { "GrantReadACP", "READ_ACP" },         { "GrantWrite", "WRITE" },
    { "GrantWriteACP", "WRITE_ACP" },       { 0 },
};

const struct resource_type bucket_owner_type = {
    .name = "s3:owner",
    .id_member = "Key",
    .not_found = "NoSuchKey",
    .global = true,
    .needs = "ID",
    .arn = { "owner/", .bare = true },
};

json_t *acl_owner(const struct call *call)
{
    json_t *real = record_get(resource_collection(call, &bucket_owner_type), OWNER_KEY);
    if (real)
        return OBJECT("ID", get(real, "ID"), "DisplayName", get(real, "DisplayName"));
    return OBJECT("ID",
                  bytes_to_hex(digest_sha256(bytes_of(text_printf("canonical user %s", call->account)))));
}

static const char *owner_id(const struct call *call)
{
    return get_str(acl_owner(call), "ID");
}

bool acl_is_disabled(const json_t *bucket)
{
    return is(bucket, "OwnershipControls.Rules[0].ObjectOwnership", "BucketOwnerEnforced");
}

bool public_access_is_blocked(struct call *call, const json_t *bucket, const char *setting)
{
    const char *path = text_printf("PublicAccessBlockConfiguration.%s", setting);
    if (get_bool(bucket, path))
        return true;
    json_t *account = call_invoke(call, "s3control:GetPublicAccessBlock", OBJECT("AccountId", call->account));
    call_forgive(call);
    return get_bool(account, path);
}

/* ---- Stored grants ---- */

static json_t *new_grant(const char *uri, const char *id, const char *permission)
{
    return OBJECT("Grantee", OBJECT("Type", uri ? "Group" : "CanonicalUser", "URI", uri, "ID", id),
                  "Permission", permission);
}

static json_t *private_grants(void)
{
    return ARRAY(new_grant(NULL, NULL, "FULL_CONTROL"));
}

static bool is_for_owner(const json_t *grant)
{
    return !has(grant, "Grantee.ID") && !has(grant, "Grantee.URI");
}

static bool is_for_everyone(const json_t *grant)
{
    return text_among(get_str(grant, "Grantee.URI"), ALL_USERS " " AUTHENTICATED_USERS);
}

bool acl_is_shared(const json_t *grants)
{
    FOR_EACH (grant, grants)
        if (!is_for_owner(grant))
            return true;
    return false;
}

bool acl_is_public(const json_t *grants)
{
    FOR_EACH (grant, grants)
        if (is_for_everyone(grant))
            return true;
    return false;
}

/* S3 shows the grants that are in effect. The others come back when the setting that hides them goes. */
json_t *acl_reply(struct call *call, const json_t *bucket, const json_t *grants)
{
    bool hides_public = acl_is_public(grants) && public_access_is_blocked(call, bucket, "IgnorePublicAcls");
    json_t *shown = json_array();
    FOR_EACH (grant, grants && !acl_is_disabled(bucket) ? copy_of(grants) : private_grants()) {
        if (is_for_owner(grant))
            set(grant, "Grantee.ID", owner_id(call));
        if (!hides_public || !is_for_everyone(grant))
            push(shown, grant);
    }
    return OBJECT("Owner", acl_owner(call), "Grants", shown);
}

/* ---- Requests ---- */

static json_t *canned_grants(struct call *call, const char *name)
{
    for (const struct canned_acl *acl = canned_acls; acl->name; acl++) {
        if (!text_is(acl->name, name))
            continue;
        json_t *grants = private_grants();
        FOR_EACH (permission, text_split(acl->permissions ? acl->permissions : "", " "))
            push(grants, new_grant(acl->uri, acl->id, str(permission)));
        return grants;
    }
    return call_invalid(call, "'%s' is not a canned ACL", name);
}

/* `kind` is as in a header: id, uri or emailaddress. */
static bool add_grant(struct call *call, json_t *grants, const char *kind, const char *who,
                      const char *permission)
{
    if (text_is(kind, "emailaddress")) /* AWS ended these in October 2025 */
        return call_fail(call, "MethodNotAllowed", "A grantee cannot be named by an e-mail address");
    if (count(grants, "") == MOST_GRANTS)
        return call_fail(call, "MalformedACLError", "An ACL can have at most %d grants", MOST_GRANTS);

    if (text_is(kind, "uri") && text_among(who, ALL_USERS " " AUTHENTICATED_USERS " " LOG_DELIVERY))
        push(grants, new_grant(who, NULL, permission));
    else if (text_is(kind, "id") && text_made_of(who, HEX_DIGITS) && strlen(who) >= CANONICAL_ID_LENGTH)
        push(grants, new_grant(NULL, text_is(who, owner_id(call)) ? NULL : who, permission));
    else
        return call_invalid(call, "Invalid grantee: %s '%s'", kind, who);
    return true;
}

/* Each header is a list such as: id="79a5...", uri="http://...". */
static json_t *header_grants(struct call *call, const json_t *in)
{
    json_t *grants = json_array();
    for (const struct grant_header *header = grant_headers; header->member; header++) {
        FOR_EACH (grantee, text_split(get_str(in, header->member), ",")) {
            json_t *words = text_split(str(grantee), "=\" ");
            if (!add_grant(call, grants, text_lower(get_str(words, "[0]")), get_str(words, "[1]"),
                           header->permission))
                return NULL;
        }
    }
    return grants;
}

static json_t *policy_grants(struct call *call, const json_t *policy)
{
    if (!has(policy, "Owner.ID") || !get(policy, "Grants"))
        return call_fail(call, "MalformedACLError",
                         "An AccessControlPolicy needs an Owner and a list of grants");
    if (!is(policy, "Owner.ID", owner_id(call)))
        return call_invalid(call, "Invalid id: '%s' is not the owner", get_str(policy, "Owner.ID"));
    call_ignores(policy, "Owner.DisplayName");

    json_t *grants = json_array();
    FOR_EACH (grant, get(policy, "Grants")) {
        const char *type = get_str(grant, "Grantee.Type");
        if (!*type || !has(grant, "Permission"))
            return call_fail(call, "MalformedACLError", "A grant needs a Grantee and a Permission");
        bool is_group = text_is(type, "Group");
        const char *kind = is_group ? "uri" : text_is(type, "CanonicalUser") ? "id" : "emailaddress";
        call_ignores(grant, "Grantee");
        if (!add_grant(call, grants, kind, get_str(grant, is_group ? "Grantee.URI" : "Grantee.ID"),
                       get_str(grant, "Permission")))
            return NULL;
    }
    return grants;
}

static json_t *requested_grants(struct call *call, const json_t *in, bool is_required)
{
    json_t *in_headers = header_grants(call, in), *policy = get(in, "AccessControlPolicy");
    if (!in_headers)
        return NULL;
    if (has(in, "ACL") && has(in_headers, ""))
        return call_fail(call, "InvalidRequest", "A canned ACL cannot be given along with grants in headers");
    if (policy && (has(in, "ACL") || has(in_headers, "")))
        return call_fail(call, "UnexpectedContent", "An ACL comes either in headers or in the body");
    if (policy)
        return policy_grants(call, policy);
    if (has(in_headers, ""))
        return in_headers;
    if (is_required && !has(in, "ACL"))
        return call_fail(call, "MissingSecurityHeader", "The request needs x-amz-acl, grants or a body");
    return canned_grants(call, get_str_or(in, "ACL", "private"));
}

json_t *acl_from_request(struct call *call, const json_t *bucket, const json_t *in)
{
    bool only_sets_acl = text_ends(call->action->name, "Acl");
    bool is_new_bucket = text_is(call->action->name, "CreateBucket");
    json_t *grants = requested_grants(call, in, only_sets_acl);
    if (!grants)
        return NULL;
    if (acl_is_disabled(bucket) && (only_sets_acl || acl_is_shared(grants)))
        return call_fail(
            call, is_new_bucket ? "InvalidBucketAclWithObjectOwnership" : "AccessControlListNotSupported",
            "The bucket does not allow ACLs, as its ObjectOwnership is BucketOwnerEnforced");
    if (acl_is_public(grants) && public_access_is_blocked(call, bucket, "BlockPublicAcls"))
        return call_fail(call, is_new_bucket ? "InvalidBucketAclWithBlockPublicAccessError" : "AccessDenied",
                         "Public ACLs are blocked by the BlockPublicAcls setting");
    return grants;
}

/* ---- A bucket's own ---- */

static json_t *get_bucket_acl(struct call *call, const json_t *in)
{
    json_t *bucket = bucket_get(call, in);
    return bucket ? acl_reply(call, bucket, get(bucket, "Grants")) : NULL;
}

static json_t *put_bucket_acl(struct call *call, const json_t *in)
{
    json_t *bucket = bucket_get_to_configure(call, in);
    json_t *grants = bucket ? acl_from_request(call, bucket, in) : NULL;
    if (!grants)
        return NULL;
    set(bucket, "Grants", grants);
    return resource_put_and_finish(call, &bucket_type, bucket);
}

const struct action bucket_acl_actions[] = {
    { "GetBucketAcl", get_bucket_acl },
    { "PutBucketAcl", put_bucket_acl },
    { 0 },
};
