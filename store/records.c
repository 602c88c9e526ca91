#include "store/records.h"

#include "base/digest.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_PLAIN_TERM 120
#define TIMER_DIGITS 12

static const char *collection_key(struct collection collection, const char *first, const char *second,
                                  const char *third)
{
    return text_concat(collection.account, "/", collection.region, "/", collection.type, "/", first, second,
                       third);
}

static const char *record_key(struct collection collection, const char *id)
{
    return collection_key(collection, id, "", "");
}

static const char *split_key(const char *key, struct collection *collection)
{
    char *rest = text_copy(key);
    collection->account = strsep(&rest, "/");
    collection->region = strsep(&rest, "/");
    collection->type = strsep(&rest, "/");
    return rest;
}

json_t *record_get(struct collection collection, const char *id)
{
    return store_get(TABLE_RECORDS, record_key(collection, id));
}

bool record_exists(struct collection collection, const char *id)
{
    return store_has(TABLE_RECORDS, record_key(collection, id));
}

const char *record_seek(struct collection collection, const char *from)
{
    return store_seek(TABLE_RECORDS, record_key(collection, ""), from);
}

const char *record_last_under(struct collection collection, const char *prefix)
{
    const char *rest = store_seek_before(TABLE_RECORDS, record_key(collection, prefix), "\xff");
    return rest ? text_concat(prefix, rest) : NULL;
}

const char *key_after(const char *key)
{
    return text_concat(key, "\x01");
}

static const char *timer_key(const json_t *record, const char *key)
{
    return text_printf("%0*ld%s", TIMER_DIGITS, get_int(record, "Due"), key);
}

void terms_replace(const char *id, const json_t *old, const json_t *new)
{
    FOR_EACH_MEMBER (term, unused, old)
        if (!json_object_get(new, term))
            store_delete(TABLE_INDEX, text_concat(term, id));
    FOR_EACH_MEMBER (term, unused, new)
        if (!json_object_get(old, term))
            store_put(TABLE_INDEX, text_concat(term, id), NULL);
}

void record_replace(struct collection collection, const char *id, struct indexed old, struct indexed new)
{
    const char *key = record_key(collection, id);
    if (new.record)
        store_put(TABLE_RECORDS, key, new.record);
    else
        store_delete(TABLE_RECORDS, key);

    terms_replace(id, old.terms, new.terms);

    if (has(old.record, "Due"))
        store_delete(TABLE_TIMERS, timer_key(old.record, key));
    if (has(new.record, "Due"))
        store_put(TABLE_TIMERS, timer_key(new.record, key), NULL);
}

bool records_visit(const char *prefix, record_visitor *visit, void *context)
{
    char last[STORE_LONGEST_KEY + 1] = "";
    for (bool going = true; going;) {
        struct arena_mark mark = arena_mark();
        const char *rest = store_seek_after(TABLE_RECORDS, prefix, last);
        if (!rest)
            return true;
        stpcpy(last, rest);

        struct collection collection;
        const char *key = text_concat(prefix, rest), *id = split_key(key, &collection);
        going = visit(context, collection, id, store_get(TABLE_RECORDS, key));
        arena_release(mark);
    }
    return false;
}

json_t *records_regions(const char *account)
{
    const char *prefix = text_printf("%s/", account);
    json_t *regions = json_array();
    for (const char *from = "", *rest; (rest = store_seek(TABLE_RECORDS, prefix, from));) {
        const char *region = text_slice(rest, strcspn(rest, "/"));
        push(regions, region);
        from = text_printf("%s%c", region, '/' + 1);
    }
    return regions;
}

static bool delete_record(void *context, struct collection collection, const char *id, json_t *record)
{
    record_observer *deleted = *(record_observer **)context;
    record_replace(collection, id, (struct indexed){ record, NULL }, (struct indexed){ 0 });
    if (deleted)
        deleted(collection, id, record);
    return true;
}

void records_clear(const char *account, record_observer *deleted)
{
    const char *prefix = text_printf("%s/", account);
    records_visit(prefix, delete_record, &deleted);
    store_delete_under(TABLE_INDEX, prefix);
}

const char *term_key(struct collection collection, const char *name, const char *value)
{
    /* Stored text never holds these separators, so one term cannot be the start of another. */
    const char *term = text_concat(name, "\x02", value);
    return collection_key(collection, strlen(term) > LONGEST_PLAIN_TERM ? digest_name(term) : term, "\x03",
                          "");
}

const char *term_seek(const char *key, const char *from)
{
    return store_seek(TABLE_INDEX, key, from);
}

const char *term_shared_id(const char *key, const char *other_key)
{
    const char *id = term_seek(key, "");
    while (id) {
        const char *other_id = term_seek(other_key, id);
        if (!other_id || text_is(other_id, id))
            return other_id;
        id = term_seek(key, other_id);
    }
    return NULL;
}

const char *term_floor(struct collection collection, const char *name, const char *value)
{
    const char *prefix = collection_key(collection, name, "\x02", "");
    const char *rest = store_seek_before(TABLE_INDEX, prefix, text_printf("%s\x04", value));
    return rest ? strchr(rest, '\x03') + 1 : NULL;
}

json_t *term_ids(const char *key)
{
    json_t *ids = json_array();
    for (const char *id = term_seek(key, ""); id; id = store_seek_after(TABLE_INDEX, key, id))
        push(ids, id);
    return ids;
}

size_t term_count(const char *key)
{
    return store_count_under(TABLE_INDEX, key);
}

int64_t tally_get(const char *key)
{
    return get_int(store_get(TABLE_INDEX, key), "");
}

void tally_add(const char *key, int64_t amount)
{
    int64_t sum = tally_get(key) + amount;
    if (sum)
        store_put(TABLE_INDEX, key, json_integer(sum));
    else
        store_delete(TABLE_INDEX, key);
}

bool timer_find_due(int64_t now, struct collection *collection, const char **id)
{
    const char *key = store_seek(TABLE_TIMERS, "", "");
    if (!key || strtoll(text_slice(key, TIMER_DIGITS), NULL, 10) > now)
        return false;
    *id = split_key(key + TIMER_DIGITS, collection);
    return true;
}
