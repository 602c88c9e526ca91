/* A .drift script, read and checked but never run. With no endpoint, no server is asked. */
#include "scenarios/runner/script.h"
#include "base/problem.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz(const char *bytes, size_t length)
{
    int fd = memfd_create("script", 0);
    if (write(fd, bytes, length) != (ssize_t)length)
        abort();

    struct script script;
    const char *path = text_printf("/proc/self/fd/%d", fd);
    bool accepted = script_read(&script, path, path, (struct endpoint){ .url = "" });
    assert(accepted ? script.length > 0 : strstr(problem_text(), path) != NULL);
    close(fd);
}
