#include "server/http/history.h"

#include "base/digest.h"
#include "base/memory.h"
#include "handlers/core/service.h"
#include "store/journal.h"
#include "store/store.h"

#include <string.h>

/* Terraform retries some refusals for minutes. A refusal like a recent one is counted on that
 * one's entry, until anything changes. */
static struct {
    uint64_t fingerprint;
    int64_t sequence;
} refusals[64];
static size_t refusal_count;

/* The paths at which the call's input has a secret. */
static json_t *secrets_in(const struct call *call)
{
    json_t *paths = json_array();
    if (!call->action || !call->action->secret)
        return paths;
    FOR_EACH (path, text_split(call->action->secret, " "))
        if (has(collect(call->input, str(path)), ""))
            push(paths, path);
    return paths;
}

static void hide(json_t *input, const char *path)
{
    const char *dot = strrchr(path, '.'), *member = dot ? dot + 1 : path;
    FOR_EACH (holder, collect(input, dot ? text_slice(path, (size_t)(dot - path)) : ""))
        if (has(holder, member))
            set(holder, member, HISTORY_MASK);
}

static json_t *input_for_journal(const struct call *call, const json_t *secrets)
{
    if (!has(secrets, ""))
        return json_copy((json_t *)call->input);
    json_t *input = copy_of(call->input);
    FOR_EACH (path, secrets)
        hide(input, str(path));
    return input;
}

static json_t *changes_of(const struct call *call)
{
    json_t *changes = json_array();
    FOR_EACH_MEMBER (key, change, call->changes)
        if (get(change, "before") || get(change, "after"))
            push(changes, change);
    return changes;
}

/* Tells whether it was a repeat. */
static bool append_refusal(json_t *entry)
{
    json_t *essence = json_object();
    copy_members(essence, entry, "account region actor action input error fault");
    uint64_t fingerprint = digest_number(to_text(essence));
    for (size_t i = 0; i < refusal_count && i < COUNT_OF(refusals); i++)
        if (refusals[i].fingerprint == fingerprint &&
            journal_repeat(get_str(entry, "account"), refusals[i].sequence))
            return true;

    size_t slot = refusal_count++ % COUNT_OF(refusals);
    refusals[slot].fingerprint = fingerprint;
    refusals[slot].sequence = journal_append(entry);
    return false;
}

void history_record(struct call *call, const char *service, const char *action, const json_t *extra)
{
    json_t *secrets = secrets_in(call);
    json_t *entry = OBJECT("time", call_time(call), "account", call->account, "region", call->region, "actor",
                           call->actor, "by_hand", call->by_hand, "service", service, "action", action,
                           "request_id", call->request_id, "access_key", call->access_key, "user_agent",
                           call->user_agent, "input", input_for_journal(call, secrets), "changes",
                           changes_of(call), "invoked_by", call->invoked_by ? call->invoked_by->name : NULL,
                           "fault", call->fault, "notes", has(call->notes, "") ? call->notes : NULL);
    /* Whatever its verb declares, a command may spell out the secret that the input had. */
    if (call->is_command_plain || !has(secrets, ""))
        set(entry, "command", call->command);
    overlay(entry, extra);
    if (call->error.code)
        set(entry, "error", call_error_as_json(call));

    if (has(entry, "changes") || text_is(service, HISTORY_OWN_SERVICE))
        refusal_count = 0;
    if (call->error.code && !call->by_hand && !has(entry, "changes") && !has(entry, "unimplemented"))
        call->repeated = append_refusal(entry);
    else
        journal_append(entry);
}

void history_record_alone(struct call *call, const char *service, const char *action, const json_t *extra)
{
    store_begin_write();
    history_record(call, service, action, extra);
    if (!store_commit())
        refusal_count = 0;
}

static json_t *created_by(struct journal_entry entry, const json_t *ids)
{
    json_t *created = json_object();
    while (entry.changes.left) {
        struct arena_mark mark = arena_mark();
        json_t *change = packed_next(&entry.changes);
        if (!get(change, "before") && json_object_get(ids, get_str(change, "id")))
            json_object_set(created, get_str(change, "id"), get(change, "type"));
        else
            arena_release(mark);
    }
    return created;
}

json_t *history_created_since(const char *account, const char *region, const char *time, const json_t *ids)
{
    json_t *created = json_object();
    store_begin_read();
    for (int64_t place = INT64_MAX;;) {
        struct arena_mark mark = arena_mark();
        struct journal_entry entry = journal_before(account, place);
        if (!entry.sequence || strcmp(get_str(entry.head, "time"), time) < 0)
            break;
        place = entry.sequence;
        /* A default VPC is made on first use, but stands for one that was always there. */
        bool counts = is(entry.head, "region", region) && !is(entry.head, "actor", "aws");
        json_t *found = counts ? created_by(entry, ids) : NULL;
        if (has(found, ""))
            json_object_update(created, json_outlive(mark, found));
        else
            arena_release(mark);
    }
    store_abort();
    return created;
}
