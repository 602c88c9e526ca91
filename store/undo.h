/* What the writes of a child transaction replaced. LMDB has no children of its own where it writes
 * straight to the map. Private to store/. Both functions return LMDB's status. */
#pragma once

#include "base/buffer.h"

#include <lmdb.h>

/* Adds to the log what the key holds now, or that it holds nothing. */
MUST_CHECK int undo_note(struct buffer *log, MDB_txn *transaction, MDB_dbi table, MDB_val key);
/* Puts back all that was noted since the log had this length, newest first. */
MUST_CHECK int undo_back_to(struct buffer *log, MDB_txn *transaction, size_t length);
