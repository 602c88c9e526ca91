/* Opens LMDB's file safely. Private to store/. */
#pragma once

#include "base/base.h"

#include <lmdb.h>

/* NULL with a problem if the folder is in use, damaged or unwritable. Without a folder, the file
 * has no name and commits are not synced. */
MUST_CHECK MDB_env *environment_open(const char *folder, unsigned tables);
