/* Making, storing and deleting resources; see resource.h. */
#include "handlers/core/assumption.h"
#include "handlers/core/service.h"
#include "handlers/core/tags.h"
#include "handlers/core/token.h"
#include "store/ids.h"

#include <string.h>

#define GENERATED_SUFFIX 26

static json_t *blank_record(const struct resource_type *type, const char *id, const json_t *tags)
{
    return OBJECT(type->id_member, id, "Tags", has(tags, "") ? copy_of(tags) : NULL);
}

/* A tag that another service adds may hold a name that Terraform generated. */
static const char *tags_as_identity(const json_t *tags)
{
    json_t *stable = json_object();
    FOR_EACH_MEMBER (key, value, tags)
        json_object_set(stable, key,
                        text_starts(key, "aws:") ? VALUE(resource_stable_name(str(value))) : value);
    return has(stable, "") ? to_text(stable) : "";
}

json_t *resource_new_tagged(struct call *call, const struct resource_type *type, const char *identity,
                            const json_t *tags)
{
    if (call->chosen_id && resource_id_is_well_formed(type, call->chosen_id))
        return blank_record(type, call->chosen_id, tags);

    struct collection collection = resource_collection(call, type);
    identity = text_printf("%s %s", identity, tags_as_identity(tags));
    int64_t occurrence = ids_count_occurrence(collection, identity);

    const char *id = ids_format(type->id_prefix, ids_occurrence_hash(collection, identity, occurrence));
    if (record_exists(collection, id)) /* a snapshot brought it without its count */
        return resource_new_tagged(call, type, id, tags);

    /* Another service makes its twins one after another, so theirs never swap. */
    if (occurrence && !call->invoked_by) {
        const char *twin_id =
            ids_format(type->id_prefix, ids_occurrence_hash(collection, identity, occurrence - 1));
        json_t *twin = resource_find(call, type, twin_id);
        if (twin && !resource_is_gone(type, twin))
            call_note(call, text_printf("the API cannot tell one %s from another, so their IDs may swap "
                                        "between runs; distinct tags prevent that",
                                        type->name));
    }
    json_t *record = blank_record(type, id, tags);
    if (call->action && call->action->creates == type)
        token_stamp(call, record);
    return record;
}

json_t *resource_new(struct call *call, const struct resource_type *type, const char *identity)
{
    json_t *tags = tags_for_new(call, type);
    return tags ? resource_new_tagged(call, type, identity, tags) : NULL;
}

json_t *resource_new_child(struct call *call, const struct resource_type *type, const char *parent_id,
                           const char *role, const json_t *tags)
{
    uint64_t hash = ids_hash(call->region, text_printf("%s %s %s", type->name, parent_id, role));
    return blank_record(type, ids_format(type->id_prefix, hash), tags);
}

const char *resource_stable_name(const char *name)
{
    size_t length = strlen(name);
    if (length < GENERATED_SUFFIX)
        return name;
    const char *suffix = name + length - GENERATED_SUFFIX;
    return text_made_of(suffix, HEX_DIGITS) ? text_slice(name, length - GENERATED_SUFFIX) : name;
}

const char *resource_new_id(struct call *call, const char *prefix, const char *identity)
{
    struct collection collection = { call->account, call->region, prefix };
    return ids_format(prefix,
                      ids_occurrence_hash(collection, identity, ids_count_occurrence(collection, identity)));
}

static void add_terms(json_t *terms, struct collection collection, const json_t *record, const char *path)
{
    FOR_EACH (value, collect(record, path))
        json_object_set_nocheck(terms, term_key(collection, path, to_text(value)), YES);
}

json_t *resource_terms(const struct resource_type *type, struct collection collection, const json_t *record)
{
    if (!record)
        return NULL;

    json_t *terms = json_object();
    for (const struct link *link = type->links; link && link->path; link++)
        add_terms(terms, collection, record, link->path);
    for (const char *const *path = type->indexes; path && *path; path++)
        add_terms(terms, collection, record, *path);
    for (const struct computed_index *index = type->computed_indexes; index && index->name; index++) {
        const char *value = index->value(record);
        if (value)
            json_object_set_nocheck(terms, term_key(collection, index->name, value), YES);
    }
    add_terms(terms, collection, record, "ClientToken");
    FOR_EACH_MEMBER (key, value, get(record, "Tags")) {
        json_object_set_nocheck(terms, term_key(collection, text_printf("tag:%s", key), str(value)), YES);
        json_object_set_nocheck(terms, term_key(collection, "tag-key", key), YES);
    }
    return terms;
}

/* Counts lie in the index, so they are cleared and rebuilt with it. */
static const char *count_key(const struct resource_type *type, const char *account)
{
    return text_printf("%s/%s", account, type->name);
}

int64_t resource_count(const struct resource_type *type, const char *account)
{
    return get_int(store_get(TABLE_INDEX, count_key(type, account)), "");
}

static bool is_counted(const struct resource_type *type, const json_t *record)
{
    return type->counted && record && !resource_is_gone(type, record);
}

void resource_store(const struct resource_type *type, struct collection collection, const char *id,
                    const json_t *old, const json_t *record)
{
    record_replace(collection, id, (struct indexed){ old, resource_terms(type, collection, old) },
                   (struct indexed){ record, resource_terms(type, collection, record) });
    if (type->on_store)
        type->on_store(collection, old, record);
    int growth = is_counted(type, record) - is_counted(type, old);
    if (growth)
        store_put(TABLE_INDEX, count_key(type, collection.account),
                  json_integer(resource_count(type, collection.account) + growth));
}

static json_t *for_journal(const struct resource_type *type, const json_t *record)
{
    json_t *copy = copy_of(record);
    if (type->secret && has(copy, type->secret))
        set(copy, type->secret, "(sensitive)");
    return get_bool(copy, "Expired") ? NULL : copy;
}

static json_t *change_of(struct call *call, const struct resource_type *type, const char *id,
                         const json_t *old)
{
    const char *key = text_concat(type->name, " ", id);
    if (!json_object_get(call->changes, key))
        json_object_set(call->changes, key,
                        OBJECT("type", type->name, "id", id, "before", for_journal(type, old)));
    return json_object_get(call->changes, key);
}

json_t *resource_change(struct call *call, const struct resource_type *type, const json_t *record)
{
    json_t *change = change_of(call, type, resource_id(type, record), record);
    if (!get(change, "after"))
        set(change, "after", for_journal(type, record));
    return change;
}

static void replace(struct call *call, const struct resource_type *type, const char *id, const json_t *record)
{
    struct collection collection = resource_collection(call, type);
    json_t *old = record_get(collection, resource_key(id));
    if (json_equal(old, record))
        return;
    resource_store(type, collection, resource_key(id), old, record);
    if (call->mentioned && !old)
        assumption_mark(call, type, id, NULL);
    set(change_of(call, type, id, old), "after", for_journal(type, record));
}

void resource_put(struct call *call, const struct resource_type *type, const json_t *record)
{
    replace(call, type, resource_id(type, record), record);
}

void resource_put_settling(struct call *call, const struct resource_type *type, json_t *record)
{
    set(record, "Due", call->settle ? json_integer(call->now + call->settle) : NULL);
    if (call->settle)
        resource_put(call, type, record);
    else
        type->on_due(call, record);
}

json_t *resource_put_and_finish(struct call *call, const struct resource_type *type, const json_t *record)
{
    resource_put(call, type, record);
    return call_done();
}

json_t *resource_put_and_view(struct call *call, const struct resource_type *type, const json_t *record)
{
    resource_put(call, type, record);
    return resource_view(call, type, record);
}

void resource_drop(struct call *call, const struct resource_type *type, const json_t *record)
{
    replace(call, type, resource_id(type, record), NULL);
}

void resource_expire(struct call *call, const struct resource_type *type, json_t *record)
{
    resource_put(call, type, OBJECT(type->id_member, resource_id(type, record), "Expired", YES));
}

bool resource_delete(struct call *call, const struct resource_type *type, const json_t *record)
{
    const char *id = resource_id(type, record);
    references_release(call, type, id);
    json_t *users = references_find_users(call, type, id);
    if (has(users, ""))
        return call_fail(call, call_code_or_invalid(call, call_dialect(call)->errors.in_use),
                         "The %s '%s' has dependencies and cannot be deleted: %s", type->name, id,
                         text_join(users, ", "));
    resource_drop(call, type, record);
    return true;
}

json_t *resource_delete_action(struct call *call, const struct resource_type *type)
{
    json_t *record = resource_get(call, type, resource_id(type, call->input));
    return record && resource_delete(call, type, record) ? call_done() : NULL;
}
