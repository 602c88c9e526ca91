#include "store/store.h"

#include "base/memory.h"
#include "base/packed.h"
#include "base/problem.h"
#include "base/text.h"
#include "store/environment.h"
#include "store/raw.h"
#include "store/undo.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

#define LARGEST_KEPT (16 * KIB)

static const char *const table_names[TABLE_COUNT] = { "meta", "records", "index", "timers", "journal" };

/* Where a transaction began, which is where an abort goes back to. */
struct beginning {
    uint64_t writes;
    size_t undo_length;
};

static struct {
    MDB_env *environment;
    size_t filled; /* see environment_grow_ahead() */
    MDB_dbi tables[TABLE_COUNT];
    MDB_txn *reader;      /* kept between reads, as renewing is cheaper than beginning */
    MDB_txn *transaction; /* the outermost, which its children share */
    uint64_t writes;      /* how many it holds */
    struct buffer undo;
    struct buffer packed; /* kept between writes, up to LARGEST_KEPT */
    struct beginning open[8];
    int depth;
    int failure;
    uint64_t generation;
} store;

static bool succeeded(int status)
{
    if (status && status != MDB_NOTFOUND && !store.failure)
        store.failure = status;
    return !status;
}

/* NULL once it has failed. */
static MDB_txn *current(void)
{
    assert(store.depth > 0);
    return store.failure ? NULL : store.transaction;
}

static void note_beginning(void)
{
    assert(store.depth < (int)COUNT_OF(store.open));
    store.open[store.depth++] = (struct beginning){ store.writes, store.undo.length };
}

void store_begin_read(void)
{
    if (!store.depth) {
        succeeded(store.reader ? mdb_txn_renew(store.reader)
                               : mdb_txn_begin(store.environment, NULL, MDB_RDONLY, &store.reader));
        store.transaction = store.reader;
    }
    note_beginning();
}

void store_begin_write(void)
{
    if (!store.depth) {
        environment_grow_ahead(store.environment, &store.filled);
        succeeded(mdb_txn_begin(store.environment, NULL, 0, &store.transaction));
    }
    note_beginning();
}

/* A transaction that began before any write, as most children do, is undone by starting afresh. */
static bool needs_undo_log(void)
{
    return store.depth && store.open[store.depth - 1].writes;
}

static void leave(void)
{
    store.depth--;
    if (!needs_undo_log())
        buffer_release(&store.undo);
    if (!store.depth) {
        store.transaction = NULL;
        store.writes = 0;
        store.failure = 0;
    }
}

static void abort_outermost(void)
{
    if (store.transaction && store.transaction == store.reader)
        mdb_txn_reset(store.transaction);
    else if (store.transaction)
        mdb_txn_abort(store.transaction);
    store.transaction = NULL;
}

static void abort_child(struct beginning beginning)
{
    if (store.failure || store.writes == beginning.writes)
        return;
    if (needs_undo_log()) {
        succeeded(undo_back_to(&store.undo, store.transaction, beginning.undo_length));
    } else {
        abort_outermost();
        succeeded(mdb_txn_begin(store.environment, NULL, 0, &store.transaction));
    }
    store.writes = beginning.writes;
}

void store_abort(void)
{
    if (store.depth == 1)
        abort_outermost();
    else
        abort_child(store.open[store.depth - 1]);
    leave();
}

static const char *explain(int status)
{
    if (status == MDB_MAP_FULL)
        return "it has reached its largest size";
    if (status == EIO) /* also LMDB's word for a write that was cut short */
        return "the disk is full or failing";
    return mdb_strerror(status);
}

bool store_commit(void)
{
    int status = store.failure;
    if (store.depth == 1 && status)
        abort_outermost();
    else if (store.depth == 1)
        status = mdb_txn_commit(store.transaction);
    leave();
    return !status || problem("the store could not be written: %s", explain(status));
}

bool store_has_failed(void)
{
    return store.failure;
}

uint64_t store_generation(void)
{
    return store.generation;
}

static MDB_val value_of_key(const char *key)
{
    return (MDB_val){ strlen(key), (void *)key };
}

static bool find(enum table table, const char *key, MDB_val *value)
{
    MDB_val name = value_of_key(key);
    return current() && name.mv_size <= STORE_LONGEST_KEY &&
           succeeded(mdb_get(current(), store.tables[table], &name, value));
}

/* Comes before every change to a key. False if the transaction has failed. */
static bool begin_change(enum table table, MDB_val key)
{
    store.writes++;
    store.generation += table == TABLE_RECORDS;
    return current() &&
           (!needs_undo_log() || succeeded(undo_note(&store.undo, current(), store.tables[table], key)));
}

json_t *store_get(enum table table, const char *key)
{
    MDB_val value;
    return find(table, key, &value) ? packed_read(value.mv_data, value.mv_size) : NULL;
}

json_t *store_get_without(enum table table, const char *key, const char *list, struct packed_list *items)
{
    MDB_val value;
    return find(table, key, &value) ? packed_read_without(value.mv_data, value.mv_size, list, items) : NULL;
}

bool store_has(enum table table, const char *key)
{
    return find(table, key, &(MDB_val){ 0 });
}

size_t store_put(enum table table, const char *key, const json_t *value)
{
    struct buffer *packed = &store.packed;
    packed->length = 0;
    if (value)
        packed_write(packed, value);

    MDB_val name = value_of_key(key), data = { packed->length, (void *)buffer_text(packed) };
    if (begin_change(table, name))
        succeeded(mdb_put(current(), store.tables[table], &name, &data, 0));
    if (packed->length > LARGEST_KEPT)
        buffer_release(packed);
    return data.mv_size;
}

struct bytes store_get_raw(enum table table, const char *key)
{
    MDB_val value;
    return find(table, key, &value) ? (struct bytes){ value.mv_data, value.mv_size } : (struct bytes){ 0 };
}

void store_put_raw(enum table table, const char *key, struct bytes head, struct bytes rest)
{
    MDB_val name = value_of_key(key), room = { head.length + rest.length };
    if (begin_change(table, name) &&
        succeeded(mdb_put(current(), store.tables[table], &name, &room, MDB_RESERVE)))
        memcpy(mempcpy(room.mv_data, head.data, head.length), rest.data, rest.length);
}

size_t store_delete(enum table table, const char *key)
{
    MDB_val name = value_of_key(key), value;
    if (!find(table, key, &value) || !begin_change(table, name))
        return 0;
    succeeded(mdb_del(current(), store.tables[table], &name, NULL));
    return value.mv_size;
}

/* Opens a cursor on the first key that is at least `start`; `key` is empty if there is none. */
static MDB_cursor *cursor_at(enum table table, const char *start, MDB_val *key)
{
    MDB_cursor *cursor;
    if (!current() || strlen(start) > STORE_LONGEST_KEY ||
        !succeeded(mdb_cursor_open(current(), store.tables[table], &cursor)))
        return NULL;

    *key = value_of_key(start);
    if (!succeeded(mdb_cursor_get(cursor, key, &(MDB_val){ 0 }, *start ? MDB_SET_RANGE : MDB_FIRST)))
        key->mv_size = 0;
    return cursor;
}

static void cursor_move(MDB_cursor *cursor, MDB_val *key, MDB_cursor_op where)
{
    if (!succeeded(mdb_cursor_get(cursor, key, &(MDB_val){ 0 }, where)))
        key->mv_size = 0;
}

static bool is_under(MDB_val key, const char *prefix)
{
    size_t length = strlen(prefix);
    return key.mv_size > length && memcmp(key.mv_data, prefix, length) == 0;
}

static const char *seek(enum table table, const char *prefix, const char *place, const char *nudge,
                        bool backwards)
{
    size_t skip = strlen(prefix);
    const char *start = text_concat(prefix, place, nudge);

    MDB_val key;
    MDB_cursor *cursor = cursor_at(table, start, &key);
    if (!cursor)
        return NULL;
    if (backwards)
        cursor_move(cursor, &key, key.mv_size ? MDB_PREV : MDB_LAST);
    const char *rest =
        is_under(key, prefix) ? text_slice((char *)key.mv_data + skip, key.mv_size - skip) : NULL;
    mdb_cursor_close(cursor);
    return rest;
}

const char *store_seek(enum table table, const char *prefix, const char *from)
{
    return seek(table, prefix, from, "", false);
}

const char *store_seek_after(enum table table, const char *prefix, const char *after)
{
    return seek(table, prefix, after, "\x01", false);
}

const char *store_seek_before(enum table table, const char *prefix, const char *before)
{
    return seek(table, prefix, before, "", true);
}

size_t store_count_under(enum table table, const char *prefix)
{
    MDB_val key;
    MDB_cursor *cursor = cursor_at(table, prefix, &key);
    if (!cursor)
        return 0;

    size_t keys = 0;
    for (; is_under(key, prefix); keys++)
        cursor_move(cursor, &key, MDB_NEXT);
    mdb_cursor_close(cursor);
    return keys;
}

bool store_visit_raw(enum table table, const char *prefix, const char *from, raw_visitor *visit,
                     void *context)
{
    MDB_val key, value;
    MDB_cursor *cursor = cursor_at(table, text_concat(prefix, from), &key);
    if (!cursor)
        return true;

    bool going = true;
    size_t skip = strlen(prefix);
    while (going && is_under(key, prefix) &&
           succeeded(mdb_cursor_get(cursor, &key, &value, MDB_GET_CURRENT))) {
        going = visit(context, text_slice((char *)key.mv_data + skip, key.mv_size - skip),
                      (struct bytes){ value.mv_data, value.mv_size });
        cursor_move(cursor, &key, MDB_NEXT);
    }
    mdb_cursor_close(cursor);
    return going;
}

void store_delete_under(enum table table, const char *prefix)
{
    for (bool more = true; more;) {
        struct arena_mark mark = arena_mark();
        const char *rest = store_seek(table, prefix, "");
        if ((more = rest))
            store_delete(table, text_concat(prefix, rest));
        arena_release(mark);
    }
}

static bool open_tables(const char *folder)
{
    MDB_stat contents;
    mdb_env_stat(store.environment, &contents);
    bool is_new = contents.ms_entries == 0;

    store_begin_write();
    bool complete = true;
    for (int i = 0; i < TABLE_COUNT && complete && current(); i++)
        complete = !mdb_dbi_open(current(), table_names[i], is_new ? MDB_CREATE : 0, &store.tables[i]);
    if (is_new)
        store_put(TABLE_META, "format", json_integer(STORE_FORMAT));

    int64_t format = store.tables[TABLE_META] ? get_int(store_get(TABLE_META, "format"), "") : 0;
    if (store.failure || (complete && format == STORE_FORMAT))
        return store_commit();

    store_abort();
    if (format > STORE_FORMAT)
        return problem("%s has data format %ld, and this driftrig reads up to %d: upgrade driftrig", folder,
                       format, STORE_FORMAT);
    return problem("%s/data.mdb is another program's database: choose another folder", folder);
}

bool store_open(const char *folder)
{
    store.environment = environment_open(folder, TABLE_COUNT);
    if (store.environment && open_tables(folder))
        return true;
    store_close();
    return false;
}

void store_close(void)
{
    if (store.reader)
        mdb_txn_abort(store.reader);
    if (store.environment)
        mdb_env_close(store.environment);
    buffer_release(&store.packed);
    memset(&store, 0, sizeof store);
}
