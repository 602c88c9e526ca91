/* Files built into the binary by tools/embed.sh. */
#pragma once

#include "base/base.h"

/* A table is sorted by path and ends with a zeroed entry. `bytes` is followed by a NUL. */
struct embedded_file {
    const char *path;
    const char *bytes;
    size_t length;
};

/* NULL if the table has no such file. */
const struct embedded_file *embedded_find(const struct embedded_file *table, const char *path);
