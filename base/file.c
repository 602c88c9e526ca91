#include "base/file.h"

#include "base/problem.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_bytes(const char *path, size_t most, struct buffer *out)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return problem("cannot read %s: %s", path, strerror(errno));

    char chunk[64 * KIB];
    ssize_t length = 0;
    while (out->length <= most && (length = read(fd, chunk, sizeof chunk)) > 0)
        buffer_add(out, chunk, (size_t)length);
    int error = errno;
    close(fd);
    if (length < 0)
        return problem("cannot read %s: %s", path, strerror(error));
    return out->length <= most || problem("%s is larger than the limit of %zu MiB", path, most / MIB);
}

const char *file_read(const char *path, size_t most)
{
    struct buffer bytes = { 0 };
    if (!file_read_bytes(path, most, &bytes)) {
        buffer_release(&bytes);
        return NULL;
    }
    size_t length = bytes.length;
    char *text = buffer_finish(&bytes);
    if (strlen(text) != length)
        return problem("%s is not UTF-8 text (it may be UTF-16): save it as UTF-8", path);
    return text_without_mark(text);
}

json_t *file_read_json(const char *path)
{
    const char *text = file_read(path, GIB);
    if (!text)
        return NULL;
    json_error_t error;
    json_t *value = json_loads(text, JSON_ALLOW_NUL, &error);
    return value ? value : problem("%s:%d: not valid JSON: %s", path, error.line, error.text);
}

static bool write_in_place(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool written = !length || fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && written;
}

bool file_write(const char *path, const void *bytes, size_t length)
{
    /* Renaming over a link, a pipe or /dev/stdout would replace it. */
    struct stat old;
    bool exists = lstat(path, &old) == 0, in_place = exists && !S_ISREG(old.st_mode);
    const char *draft = in_place ? path : text_printf("%s.%d.tmp", path, getpid());
    if (write_in_place(draft, bytes, length) &&
        (in_place || ((!exists || chmod(draft, old.st_mode) == 0) && rename(draft, path) == 0)))
        return true;

    problem_record("cannot write %s: %s", path, strerror(errno));
    if (!in_place)
        unlink(draft);
    return false;
}

bool file_write_text(const char *path, const char *text)
{
    return file_write(path, text, strlen(text));
}

bool file_copy(const char *from, const char *to)
{
    struct buffer bytes = { 0 };
    bool copied = file_read_bytes(from, GIB, &bytes) && file_write(to, bytes.data, bytes.length);
    buffer_release(&bytes);
    if (copied && file_is_executable(from))
        chmod(to, 0755);
    return copied;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool file_is_executable(const char *path)
{
    return file_exists(path) && access(path, X_OK) == 0;
}

const char *file_real_path(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? text_copy(resolved) : NULL;
}

const char *file_name(const char *path)
{
    return basename(text_copy(path));
}

const char *file_folder(const char *path)
{
    return dirname(text_copy(path));
}

const char *file_in(const char *folder, const char *name)
{
    if (*name == '/' || text_is(folder, "."))
        return name;
    return text_printf("%s%s%s", folder, text_ends(folder, "/") ? "" : "/", name);
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path)
{
    if (folder_exists(path))
        return true;
    if (!text_is(file_folder(path), path) && !folder_make(file_folder(path)))
        return false;
    if (mkdir(path, 0777) == 0)
        return true;
    int error = errno;
    return folder_exists(path) || problem("cannot make the folder %s: %s", path, strerror(error));
}

json_t *folder_list(const char *path)
{
    json_t *names = json_array();
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!text_among(entry->d_name, ". .."))
            push(names, text_copy(entry->d_name));
    closedir(folder);
    return list_sorted(names, "");
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 32, FTW_DEPTH | FTW_PHYS);
}

const char *folder_for_temporaries(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}
