/* Whole files and folders. A failure records a problem that names the path. */
#pragma once

#include "base/buffer.h"
#include "base/json.h"

/* Appends the file's bytes, refusing a file of more than `most`. */
MUST_CHECK bool file_read_bytes(const char *path, size_t most, struct buffer *out);
/* The text in the arena, less a UTF-8 byte order mark. A file that holds a NUL is refused. */
MUST_CHECK const char *file_read(const char *path, size_t most);
MUST_CHECK json_t *file_read_json(const char *path);
/* Replaces the file in one step, so that a failure leaves the old one. */
MUST_CHECK bool file_write(const char *path, const void *bytes, size_t length);
MUST_CHECK bool file_write_text(const char *path, const char *text);
MUST_CHECK bool file_copy(const char *from, const char *to);
bool file_exists(const char *path);
bool file_is_executable(const char *path);
/* The absolute path with links resolved, or NULL if nothing is there. */
const char *file_real_path(const char *path);
const char *file_name(const char *path);
const char *file_folder(const char *path);
const char *file_in(const char *folder, const char *name);

bool folder_exists(const char *path);
/* Makes it and its parents. */
MUST_CHECK bool folder_make(const char *path);
/* The sorted names in it; empty if it cannot be read. */
json_t *folder_list(const char *path);
/* Removes it and all in it, without following links. */
void folder_remove(const char *path);
const char *folder_for_temporaries(void);
