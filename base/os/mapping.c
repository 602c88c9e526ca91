#include "base/os/mapping.h"

#include <sys/mman.h>

void mapping_keep_out_of_dumps(void *start, size_t length)
{
    madvise(start, length, MADV_DONTDUMP);
}

void mapping_fill(void *start, size_t length)
{
    madvise(start, length, MADV_POPULATE_WRITE);
}
