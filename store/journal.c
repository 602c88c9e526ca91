#include "store/journal.h"

#include "base/memory.h"
#include "base/text.h"
#include "store/store.h"

#include <string.h>

/* Entries are keyed ACCOUNT/SEQUENCE, so that reading one account's never touches another's. */
static const char *sequence_text(int64_t sequence)
{
    return text_printf("%019ld", sequence);
}

static const char *entry_key(const char *account, const char *sequence)
{
    return text_printf("%s/%s", account, sequence);
}

static json_t *read_totals(void)
{
    json_t *totals = store_get(TABLE_META, "journal");
    return totals ? totals : json_object();
}

static void add_to_totals(json_t *totals, int64_t entries, int64_t bytes)
{
    set(totals, "entries", get_int(totals, "entries") + entries);
    set(totals, "bytes", get_int(totals, "bytes") + bytes);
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

static bool is_over_bound(const json_t *totals)
{
    return get_int(totals, "entries") > JOURNAL_MOST_ENTRIES ||
           (get_int(totals, "bytes") > (int64_t)JOURNAL_MOST_BYTES && get_int(totals, "entries") > 1);
}

int64_t journal_append(json_t *entry)
{
    json_t *totals = read_totals();
    int64_t sequence = get_int(totals, "last") + 1;
    set(totals, "last", sequence);
    set(entry, "sequence", sequence);

    const char *key = entry_key(get_str(entry, "account"), sequence_text(sequence));
    add_to_totals(totals, 1, (int64_t)store_put(TABLE_JOURNAL, key, entry));
    while (is_over_bound(totals) && (key = oldest_key()))
        add_to_totals(totals, -1, -(int64_t)store_delete(TABLE_JOURNAL, key));
    store_put(TABLE_META, "journal", totals);
    return sequence;
}

bool journal_repeat(const char *account, int64_t sequence)
{
    const char *key = entry_key(account, sequence_text(sequence));
    json_t *entry = store_get(TABLE_JOURNAL, key), *totals = read_totals();
    if (!entry)
        return false;

    set(entry, "repeats", get_int(entry, "repeats") + 1);
    add_to_totals(totals, -1, -(int64_t)store_delete(TABLE_JOURNAL, key));
    add_to_totals(totals, 1, (int64_t)store_put(TABLE_JOURNAL, key, entry));
    store_put(TABLE_META, "journal", totals);
    return true;
}

json_t *journal_after(const char *account, int64_t sequence)
{
    const char *found = store_seek_after(TABLE_JOURNAL, entry_key(account, ""), sequence_text(sequence));
    return found ? store_get(TABLE_JOURNAL, entry_key(account, found)) : NULL;
}

json_t *journal_before(const char *account, int64_t sequence)
{
    const char *found = store_seek_before(TABLE_JOURNAL, entry_key(account, ""), sequence_text(sequence));
    return found ? store_get(TABLE_JOURNAL, entry_key(account, found)) : NULL;
}

int64_t journal_last_sequence(void)
{
    return get_int(read_totals(), "last");
}
