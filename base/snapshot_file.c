#include "base/snapshot_file.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/problem.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MOST_VALUES 10000000

/* Each value but the outermost follows one of these marks. */
static size_t count_values(const char *json)
{
    size_t values = 0;
    for (bool in_string = false; *json; json++) {
        if (*json == '"')
            in_string = !in_string;
        else if (in_string)
            json += *json == '\\' && json[1];
        else
            values += *json == '{' || *json == '[' || *json == ',';
    }
    return values;
}

bool snapshot_check_size(const char *text)
{
    if (strlen(text) > SNAPSHOT_LARGEST)
        return problem("a snapshot can be at most %zu MiB", SNAPSHOT_LARGEST / MIB);
    return count_values(text) <= MOST_VALUES || problem("a snapshot can hold at most %d values", MOST_VALUES);
}

json_t *snapshot_file_read(const char *path)
{
    if (text_is(path, "-"))
        path = "/dev/stdin";
    const char *text = file_read(path, SNAPSHOT_LARGEST);
    if (!text)
        return NULL;
    if (!snapshot_check_size(text))
        return problem("%s: %s", path, problem_text());
    json_error_t error;
    json_t *snapshot = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    return snapshot ? snapshot : problem("%s:%d: not valid JSON: %s", path, error.line, error.text);
}

/* jansson leaves some controls as they are, and the text may reach a terminal. Their visible escapes
 * are JSON's too, and other letters stay readable. */
static const char *printable_json(const char *json)
{
    struct buffer out = { 0 };
    while (*json) {
        struct arena_mark mark = arena_mark();
        size_t length = strcspn(json, "\n");
        buffer_add_text(&out, text_printable(text_slice(json, length)));
        buffer_add_char(&out, '\n');
        json += length + (json[length] == '\n');
        arena_release(mark);
    }
    return buffer_finish(&out);
}

static bool write_text(const char *path, const char *text)
{
    if (!text_is(path, "-"))
        return file_write_text(path, text);
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           problem("cannot write the snapshot: %s", strerror(errno));
}

bool snapshot_file_write(const char *path, const json_t *snapshot)
{
    const char *text = printable_json(to_json(snapshot, SNAPSHOT_LAYOUT));
    return write_text(path, text) &&
           (snapshot_check_size(text) ||
            problem(
                "it was written, but cannot be restored, as %s: keep a cloud of this size with `serve --data`",
                problem_text()));
}
