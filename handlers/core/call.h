/* One API call, as a handler sees it: who asks, where and when, and what came of it.
 *
 * A handler takes the input as JSON with AWS's member names and returns the reply the same way.
 * To refuse, it returns call_fail(); the dispatcher then rolls back whatever it had changed. */
#pragma once

#include "base/buffer.h"
#include "base/contract.h"
#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"

struct call;
struct resource_type;

/* The ways back into the server, which lies above handlers/ and so cannot be included from here. */
struct dispatcher {
    /* What call_invoke() does. */
    json_t *(*invoke)(struct call *caller, const char *action, const json_t *input);
    /* Sends a public action as a call of its own, in a transaction of its own. */
    json_t *(*send)(struct call *caller, const char *action, const json_t *input);
    /* Runs call->action, which need not be public, in a transaction of its own. */
    json_t *(*run)(struct call *call);
};

struct call {
    const struct dispatcher *dispatcher;
    const char *account, *region;
    const char *access_key, *actor, *user_agent;
    const char *issued_key; /* in a class, the secret that confines the caller to this account */
    bool by_hand;
    const struct service *invoked_by; /* the service that makes this call, if no client does */
    const json_t *command;            /* the console verb that this is a step of, for the journal */
    bool is_command_plain;            /* its verb vouches that what looks like a secret is none */
    const char *fault;                /* the kind of trouble injected into it, for the journal */
    int64_t now;
    int64_t settle;         /* how many seconds a state such as "stopping" lasts */
    bool strict;            /* images that nobody made do not exist */
    int64_t most_instances; /* in one account, not counting terminated ones */

    /* Set only while assuming: the IDs that the code spells out, and the ID for what is created. */
    const json_t *mentioned;
    const char *chosen_id;

    const struct service *service;
    const struct action *action;
    const json_t *input;
    const struct filter *documented_filters;
    /* If set, takes a listing's items one by one, so that they need not all be in memory. */
    void (*emit)(void *sink, const char *member, const json_t *item);
    void *sink;
    /* Set in a REST protocol: the request's body, and the reply's. See call_blob(). */
    struct bytes body;
    struct buffer *reply_body;

    const char *request_id;
    struct call_error {
        const char *code, *message;
        unsigned status;
        bool is_misuse; /* the request could not have worked in any cloud */
        /* What S3 adds, as objects of names and values. Set them after call_fail(). */
        const json_t *elements, *headers;
    } error;
    bool repeated;    /* the same call was just refused in the same way */
    bool partly_done; /* the changes stand although the call failed */
    json_t *changes;  /* "type id" -> { type, id, before, after } */
    json_t *notes;    /* things that a person reading the journal should know */
};

void call_record_error(struct call *call, unsigned status, const char *code, const char *format, ...)
    PRINTF_LIKE(4);
/* Fails the call with that HTTP status and yields NULL, which also serves as false. */
#define call_fail_with(...) (call_record_error(__VA_ARGS__), NULL)
/* The same with the status that the service's model gives the code, or else 400. */
#define call_fail(call, ...) call_fail_with(call, 400, __VA_ARGS__)
/* For a mistake in how a person used one of driftrig's own routes or verbs. */
#define call_misused(call, ...) call_fail(call, "Usage", __VA_ARGS__)
/* The same for such a mistake that has a code of its own, as a misspelt parameter has. */
#define call_misused_with(call, ...) \
    (call_record_error(call, 400, __VA_ARGS__), (call)->error.is_misuse = true, NULL)
/* A failed call's { code, message }. */
json_t *call_error_as_json(const struct call *call);
/* For a parameter that AWS takes and driftrig has no state for. */
#define call_unsupported(call, what) \
    call_fail(call, "UnsupportedOperation", "driftrig does not emulate %s", what)

/* Runs a public action of another service, such as "ec2:RunInstances", inside the caller's transaction.
 * A write is journalled as the calling service's doing, and is undone if the caller is refused. On a
 * refusal it returns NULL with the caller failed in the other service's words; the caller may fail again
 * in its own, or go on after call_forgive(). A read can invoke only reads. The reply is the handler's
 * own, with any members that its views have beside the API's. */
MUST_CHECK json_t *call_invoke(struct call *call, const char *action, const json_t *input);
void call_forgive(struct call *call);

/* Fails unless the member is set. */
MUST_CHECK bool call_requires(struct call *call, const json_t *in, const char *member);
/* Fails as unsupported if any of the space-separated members is set. */
MUST_CHECK bool call_refuses(struct call *call, const json_t *in, const char *members);
/* Accepts members that have no effect on a cloud without guests, permissions or bills. */
void call_ignores(const json_t *in, const char *members);
/* A blob that a REST protocol carries as the whole body is never copied into JSON. From a script or a
 * verb it comes as base64 in the member. These two serve both. */
struct bytes call_blob(const struct call *call, const json_t *in, const char *member);
void call_reply_blob(struct call *call, json_t *reply, const char *member, struct bytes blob);
void call_note(struct call *call, const char *note);
const char *call_time(const struct call *call);
const char *call_partition(const struct call *call);
/* The ARN of something in the call's account and region. `service` is a signing name. */
const char *call_arn(const struct call *call, const char *service, const char *resource);
/* The reply of an action that has nothing to say. */
json_t *call_done(void);

/* ---- KMS keys, each given by its ID, an alias, or the ARN of either ----
 * Real code names keys that were never made here, so such a key is taken to exist and to work. */

/* What a record keeps, since an alias can move later: the key's ID, or its ARN if it is elsewhere. */
const char *call_kms_key_id(const struct call *call, const char *key);
const char *call_kms_key_arn(const struct call *call, const char *key);
/* Fails with that code if KMS has the key, and it is not an enabled symmetric one. */
MUST_CHECK bool call_kms_key_check(struct call *call, const char *key, const char *code);
/* The key that an alias stands for if nobody made the alias. */
const char *kms_made_up_key_id(const char *region, const char *alias);
