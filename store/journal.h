/* The record of calls, numbered from 1 in "sequence". The oldest entries go when there are more
 * than JOURNAL_MOST_ENTRIES or they take more than JOURNAL_MOST_BYTES, all accounts together. */
#pragma once

#include "base/json.h"

#define JOURNAL_MOST_ENTRIES 50000
#define JOURNAL_MOST_BYTES (128 * MIB)

/* Adds an entry, which has an "account" and a "time", and returns its sequence number. */
int64_t journal_append(json_t *entry);
/* Counts a repeat on an earlier entry instead; false if that has gone. */
bool journal_repeat(const char *account, int64_t sequence);
/* The account's nearest entry on one side of the sequence number, or NULL. */
json_t *journal_after(const char *account, int64_t sequence);
json_t *journal_before(const char *account, int64_t sequence);
int64_t journal_last_sequence(void);
