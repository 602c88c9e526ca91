#include "base/embedded.h"

#include "base/text.h"

const struct embedded_file *embedded_find(const struct embedded_file *table, const char *path)
{
    for (; table->path; table++)
        if (text_is(table->path, path))
            return table;
    return NULL;
}
