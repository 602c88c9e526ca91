#include "store/environment.h"

#include "base/file.h"
#include "base/problem.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Growing a map under readers crashes, so it starts as large as the address space allows. */
#define LARGEST_MAP (16 * GIB)
#define SMALLEST_MAP (16 * MIB)

static MDB_env *open_map(const char *path, unsigned tables, unsigned flags)
{
    /* One thread uses the store, and lock_folder() keeps other processes out. */
    flags |= MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS;

    int status = ENOMEM;
    for (size_t size = LARGEST_MAP; status == ENOMEM && size >= SMALLEST_MAP; size /= 2) {
        MDB_env *environment;
        if ((status = mdb_env_create(&environment)))
            break;
        mdb_env_set_maxdbs(environment, tables);
        mdb_env_set_mapsize(environment, size);
        if (!(status = mdb_env_open(environment, path, flags, 0600)))
            return environment;
        mdb_env_close(environment);
    }
    if (status == MDB_INVALID || status == MDB_VERSION_MISMATCH)
        return problem("%s is truncated or is not driftrig's: restore it, or choose another folder", path);
    return problem("cannot open %s: %s", path, mdb_strerror(status));
}

/* The lock lasts as long as the process, however that ends. */
static bool lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return problem("cannot open %s: %s", folder, strerror(errno));
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    close(fd);
    return problem("another driftrig is serving %s: stop it, or choose another folder", folder);
}

/* Touching a mapped page beyond the end of the file would raise SIGBUS. */
static bool is_whole(MDB_env *environment, const char *path)
{
    MDB_envinfo info;
    MDB_stat pages;
    struct stat file;
    mdb_env_info(environment, &info);
    mdb_env_stat(environment, &pages);
    return stat(path, &file) == 0 && (size_t)file.st_size >= (info.me_last_pgno + 1) * pages.ms_psize;
}

static MDB_env *open_temporary(unsigned tables)
{
    /* A file in memory makes commits cheaper. It can only be opened by name through /proc. */
    int fd = memfd_create("driftrig", MFD_CLOEXEC);
    char *path = text_printf("/proc/self/fd/%d", fd);
    MDB_env *environment = file_exists(path) ? open_map(path, tables, MDB_NOSYNC) : NULL;
    if (fd >= 0)
        close(fd);
    if (environment)
        return environment;

    path = text_printf("%s/driftrig-XXXXXX", folder_for_temporaries());
    fd = mkstemp(path);
    if (fd < 0)
        return problem("cannot create a file in %s: %s", folder_for_temporaries(), strerror(errno));
    close(fd);

    environment = open_map(path, tables, MDB_NOSYNC);
    unlink(path);
    return environment;
}

MDB_env *environment_open(const char *folder, unsigned tables)
{
    if (!folder)
        return open_temporary(tables);
    if (!folder_make(folder) || !lock_folder(folder))
        return NULL;

    const char *path = text_printf("%s/data.mdb", folder);
    MDB_env *environment = open_map(path, tables, 0);
    if (!environment || is_whole(environment, path))
        return environment;
    mdb_env_close(environment);
    return problem("%s is truncated: restore it, or choose another folder", path);
}
