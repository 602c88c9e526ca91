#include "base/snapshot_file.h"

#include "base/file.h"
#include "base/problem.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

json_t *snapshot_file_read(const char *path)
{
    if (text_is(path, "-"))
        path = "/dev/stdin";
    const char *text = file_read(path, SNAPSHOT_LARGEST);
    if (!text)
        return NULL;
    json_error_t error;
    json_t *snapshot = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    return snapshot ? snapshot : problem("%s:%d: not valid JSON: %s", path, error.line, error.text);
}

bool snapshot_file_write(const char *path, const json_t *snapshot)
{
    const char *text = text_printf("%s\n", to_json(snapshot, SNAPSHOT_LAYOUT));
    if (!text_is(path, "-"))
        return file_write_text(path, text);
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           problem("cannot write the snapshot: %s", strerror(errno));
}
