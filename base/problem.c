#include "base/problem.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

static char *latest;

void problem_record(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = heap_copy(text_vprintf(format, arguments));
    va_end(arguments);
    free(latest);
    latest = text;
}

const char *problem_text(void)
{
    return latest ? latest : "";
}
