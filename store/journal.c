#include "store/journal.h"

#include "base/memory.h"
#include "base/text.h"
#include "store/store.h"

#include <stdlib.h>
#include <string.h>

/* Entries are keyed ACCOUNT/SEQUENCE, so that reading one account's never touches another's. */
static const char *sequence_text(int64_t sequence)
{
    return text_printf("%019ld", sequence);
}

static const char *entry_key(const char *account, const char *sequence)
{
    return text_concat(account, "/", sequence);
}

/* Where the meta table has the sequence number of the account's newest dropped entry. */
static const char *dropped_key(const char *account)
{
    return text_printf("journal-dropped/%s", account);
}

struct totals {
    int64_t last, entries, bytes;
    int64_t noted; /* how many dropped entries were noted under their account */
};

static struct totals read_totals(void)
{
    json_t *stored = store_get(TABLE_META, "journal");
    return (struct totals){ get_int(stored, "last"), get_int(stored, "entries"), get_int(stored, "bytes"),
                            get_int(stored, "noted") };
}

static void write_totals(struct totals totals)
{
    store_put(
        TABLE_META, "journal",
        OBJECT("last", totals.last, "entries", totals.entries, "bytes", totals.bytes, "noted", totals.noted));
}

/* The oldest entry is the first of some account. */
static const char *oldest_key(void)
{
    const char *oldest = NULL;
    for (const char *from = "", *key; (key = store_seek(TABLE_JOURNAL, "", from));) {
        size_t account_length = strcspn(key, "/");
        if (!oldest || strcmp(key + account_length, oldest + account_length) < 0)
            oldest = key;
        from = text_printf("%.*s%c", (int)account_length, key, '/' + 1);
    }
    return oldest;
}

static bool is_over_bound(struct totals totals)
{
    return totals.entries > JOURNAL_MOST_ENTRIES ||
           (totals.bytes > (int64_t)JOURNAL_MOST_BYTES && totals.entries > 1);
}

static bool drop_oldest(struct totals *totals)
{
    const char *key = oldest_key();
    if (!key)
        return false;
    totals->bytes -= (int64_t)store_delete(TABLE_JOURNAL, key);
    totals->entries--;
    totals->noted++;

    size_t account_length = strcspn(key, "/");
    int64_t sequence = strtoll(key + account_length + 1, NULL, 10);
    store_put(TABLE_META, dropped_key(text_slice(key, account_length)), json_integer(sequence));
    return true;
}

int64_t journal_append(json_t *entry)
{
    struct totals totals = read_totals();
    totals.last++;
    totals.entries++;
    set(entry, "sequence", totals.last);
    const char *key = entry_key(get_str(entry, "account"), sequence_text(totals.last));
    totals.bytes += (int64_t)store_put(TABLE_JOURNAL, key, entry);

    while (is_over_bound(totals)) {
        struct arena_mark mark = arena_mark();
        bool dropped = drop_oldest(&totals);
        arena_release(mark);
        if (!dropped)
            break;
    }
    write_totals(totals);
    return totals.last;
}

bool journal_repeat(const char *account, int64_t sequence)
{
    const char *key = entry_key(account, sequence_text(sequence));
    json_t *entry = store_get(TABLE_JOURNAL, key);
    if (!entry)
        return false;

    set(entry, "repeats", get_int(entry, "repeats") + 1);
    struct totals totals = read_totals();
    totals.bytes -= (int64_t)store_delete(TABLE_JOURNAL, key);
    totals.bytes += (int64_t)store_put(TABLE_JOURNAL, key, entry);
    write_totals(totals);
    return true;
}

int64_t journal_last_sequence(void)
{
    return read_totals().last;
}

int64_t journal_last_dropped(const char *account)
{
    json_t *noted = store_get(TABLE_META, dropped_key(account));
    if (noted)
        return get_int(noted, "");
    /* An older driftrig dropped entries without noting whose they were, so they may be any account's. */
    struct totals totals = read_totals();
    return totals.last - totals.entries - totals.noted;
}

static struct journal_entry read_entry(const char *account, const char *sequence)
{
    struct journal_entry entry = { 0 };
    if (sequence)
        entry.head =
            store_get_without(TABLE_JOURNAL, entry_key(account, sequence), "changes", &entry.changes);
    entry.sequence = get_int(entry.head, "sequence");
    return entry;
}

struct journal_entry journal_after(const char *account, int64_t sequence)
{
    return read_entry(account,
                      store_seek_after(TABLE_JOURNAL, entry_key(account, ""), sequence_text(sequence)));
}

struct journal_entry journal_before(const char *account, int64_t sequence)
{
    return read_entry(account,
                      store_seek_before(TABLE_JOURNAL, entry_key(account, ""), sequence_text(sequence)));
}

bool journal_any_change(struct journal_entry entry, bool (*test)(const json_t *change, const void *context),
                        const void *context)
{
    while (entry.changes.left) {
        struct arena_mark mark = arena_mark();
        bool passed = test(packed_next(&entry.changes), context);
        arena_release(mark);
        if (passed)
            return true;
    }
    return false;
}
