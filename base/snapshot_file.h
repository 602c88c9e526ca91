/* Snapshots on disk. The path "-" is standard input or output. Failures record a problem. */
#pragma once

#include "base/json.h"

/* With the bound on values, room for 100,000 instances. */
#define SNAPSHOT_LARGEST (384 * MIB)
/* Sorted and indented, so that a change to the cloud is a small change to the file. */
#define SNAPSHOT_LAYOUT (JSON_INDENT(2) | JSON_SORT_KEYS)

/* Fails if the text has far more values than a real snapshot of the largest size. Parsed, the three
 * bytes of "{}," take a hundred times as much memory. */
MUST_CHECK bool snapshot_check_size(const char *text);
/* Checks only that it is JSON; the server checks the rest. */
MUST_CHECK json_t *snapshot_file_read(const char *path);
/* One that is too large to be read back is written, and then fails: it is no backup. */
MUST_CHECK bool snapshot_file_write(const char *path, const json_t *snapshot);
