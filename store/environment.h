/* Opens LMDB's file safely. Private to store/. */
#pragma once

#include "base/base.h"

#include <lmdb.h>

/* NULL with a problem if the folder is in use, damaged or unwritable. Without a folder, the file
 * has no name and commits are not synced. */
MUST_CHECK MDB_env *environment_open(const char *folder, unsigned tables);
/* A file in memory gets its next pages several at a time, which is cheaper than a fault for each.
 * `filled` starts at 0, and keeps how far that has gone. */
void environment_grow_ahead(MDB_env *environment, size_t *filled);
