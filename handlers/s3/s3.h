/* S3's general-purpose buckets. Policies and ACLs are checked and kept, and never enforced.
 *
 * A bucket's record is global within its account, and notes its BucketRegion. It holds each of its parts in
 * the API's shape, under the name that bucket_part.c gives it. */
#pragma once

#include "handlers/core/assumption.h"
#include "handlers/core/service.h"

/* What S3 says of XML that is well formed and breaks its schema. */
#define call_malformed(call, ...) call_fail(call, "MalformedXML", __VA_ARGS__)

/* ---- bucket.c ---- */
extern const struct resource_type bucket_type;
/* The bucket that the input names, or NULL with the call failed. It reads ExpectedBucketOwner, and
 * redirects a client that has signed for another region. */
MUST_CHECK json_t *bucket_get(struct call *call, const json_t *in);
/* The same for a call that brings a document, which must match its ContentMD5. */
MUST_CHECK json_t *bucket_get_to_configure(struct call *call, const json_t *in);
/* Fails the call for a part that the bucket lacks. */
json_t *bucket_fail_lacking(struct call *call, const json_t *bucket, const char *code, const char *part);
/* Whether it has versioning enabled, or is an assumption and so may have. */
bool bucket_may_be_versioned(const struct call *call, const json_t *bucket);
/* The name in a bucket's ARN, or NULL if the text is none. */
const char *bucket_name_in_arn(const char *text);

/* ---- acl.c ---- */
/* A twin has one record of this type, with the account's real canonical ID. */
extern const struct resource_type bucket_owner_type;
#define OWNER_KEY "account"
/* The account as an Owner: { ID }. */
json_t *acl_owner(const struct call *call);
/* The grants to store for the input's ACL, Grant... members or AccessControlPolicy; with none of them, those
 * of "private". NULL with the call failed if they are wrong, or if the bucket's ownership controls or a
 * public access block forbid them. The owner's ID is left out, since records do not name their account. */
MUST_CHECK json_t *acl_from_request(struct call *call, const json_t *bucket, const json_t *in);
/* The reply of GetBucketAcl or GetObjectAcl for stored grants. NULL stands for "private". */
json_t *acl_reply(struct call *call, const json_t *bucket, const json_t *grants);
/* Whether stored grants give anything to someone other than the owner, or to everyone. */
bool acl_is_shared(const json_t *grants);
bool acl_is_public(const json_t *grants);
/* Whether the bucket's ownership controls have turned ACLs off. */
bool acl_is_disabled(const json_t *bucket);
/* Whether the bucket or its account has that setting of the public access block on. */
bool public_access_is_blocked(struct call *call, const json_t *bucket, const char *setting);

/* ---- bucket_setting.c ----
 * Each function named ..._rewrite gets a part as it was sent, and turns it into what S3 keeps. It may change
 * the value in place, and returns NULL with the call failed if S3 refuses it. */
json_t *encryption_of_new_bucket(void);
json_t *abac_rewrite(struct call *call, const json_t *bucket, json_t *status);
json_t *accelerate_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *encryption_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *logging_rewrite(struct call *call, const json_t *bucket, json_t *status);
json_t *object_lock_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *ownership_rewrite(struct call *call, const json_t *bucket, json_t *controls);
json_t *payment_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *public_access_block_rewrite(struct call *call, const json_t *bucket, json_t *block);
json_t *versioning_rewrite(struct call *call, const json_t *bucket, json_t *configuration);

/* ---- bucket_lifecycle.c, bucket_notification.c, bucket_replication.c and bucket_website.c ---- */
json_t *cors_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *lifecycle_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *notification_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *replication_rewrite(struct call *call, const json_t *bucket, json_t *configuration);
json_t *website_rewrite(struct call *call, const json_t *bucket, json_t *configuration);

/* ---- bucket_rule.c: what the parts that select objects have in common ---- */
/* Checks a Filter, which may be NULL. */
MUST_CHECK bool rule_check_filter(struct call *call, const json_t *filter);
bool rule_filter_has_tags(const json_t *filter);
/* Refuses an ID that is too long or repeated, and makes one up for each rule that has none at `member`. */
MUST_CHECK bool rules_identify(struct call *call, const json_t *bucket, const json_t *rules,
                               const char *member);
/* Checks a list of Rules: their number, their IDs, their filters, and that all use one schema. */
MUST_CHECK bool rules_check(struct call *call, const json_t *bucket, const json_t *rules);

/* ---- bucket_named_part.c: the parts that a bucket has many of. An ID is BUCKET:NAME, as in Terraform. ----
 */
extern const struct resource_type analytics_type, inventory_type, metrics_type, tiering_type;

/* ---- bucket_policy.c ---- */
struct policy_principal {
    const struct resource_type *type; /* IAM's role or user; NULL for anything else, or another account's */
    const char *name;
};
struct policy_principal policy_principal_of(const struct call *call, const char *arn);
/* Notes the unique IDs of the roles and users that its stored policy names, and stores the bucket. */
void bucket_policy_bind_principals(struct call *call, json_t *bucket);

/* ---- policy_publicity.c ---- */
/* A policy's statements, or the values of one of their members, which may be written as one or as a list. */
json_t *policy_list(const json_t *value);
/* Whether S3 counts the policy as public. */
bool policy_is_public(const json_t *policy);

/* ---- assumed.c ---- */
extern const struct assumable bucket_assumable;
void s3_assume(struct call *call, const char *action, const json_t *in);
