#include "store/environment.h"

#include "base/file.h"
#include "base/os/descriptor.h"
#include "base/os/mapping.h"
#include "base/problem.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Growing a map under readers crashes, so it starts as large as the address space allows. */
#define LARGEST_MAP (16 * GIB)
#define SMALLEST_MAP (16 * MIB)
#define GROWTH (128 * KIB)

static MDB_env *open_map(const char *path, unsigned tables, unsigned flags)
{
    /* One thread uses the store, and lock_folder() keeps other processes out. */
    flags |= MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS;

    int status = ENOMEM;
    for (size_t size = LARGEST_MAP; (status == ENOMEM || status == EFBIG) && size >= SMALLEST_MAP;
         size /= 2) {
        MDB_env *environment;
        if ((status = mdb_env_create(&environment)))
            break;
        mdb_env_set_maxdbs(environment, tables);
        mdb_env_set_mapsize(environment, size);
        if (!(status = mdb_env_open(environment, path, flags, 0600)))
            return environment;
        mdb_env_close(environment);
        /* LMDB has stretched the new file that it could not map, and would take it for a damaged one. */
        if (flags & MDB_WRITEMAP && truncate(path, 0))
            break;
    }
    if (status == MDB_INVALID || status == MDB_VERSION_MISMATCH)
        return problem("%s is truncated or is not driftrig's: restore it, or choose another folder", path);
    return problem("cannot open %s: %s", path, mdb_strerror(status));
}

/* Returns the folder's descriptor, or -1. The lock lasts as long as the process, however that ends. */
static int lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        problem_record("cannot open %s: %s", folder, strerror(errno));
        return -1;
    }
    if (flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    problem_record("another driftrig is serving %s: stop it, or choose another folder", folder);
    return -1;
}

/* Reads every page of a table and, for the main one, of the tables that it names. */
static bool read_through(MDB_txn *transaction, MDB_dbi table, bool names_tables)
{
    MDB_cursor *cursor;
    MDB_val key, value;
    int status = mdb_cursor_open(transaction, table, &cursor);
    while (!status && !(status = mdb_cursor_get(cursor, &key, &value, MDB_NEXT))) {
        MDB_dbi named;
        if (value.mv_size)
            (void)((volatile char *)value.mv_data)[value.mv_size - 1];
        if (names_tables && (mdb_dbi_open(transaction, text_slice(key.mv_data, key.mv_size), 0, &named) ||
                             !read_through(transaction, named, false)))
            return false;
    }
    return status == MDB_NOTFOUND;
}

/* Touching a mapped page beyond the end of the file raises SIGBUS, so a child does it. */
static bool can_read_everything(MDB_env *environment)
{
    enum {
        FREE_LIST = 0,
        MAIN_TABLE = 1
    };

    int status;
    pid_t child = fork();
    if (child)
        return child > 0 && waitpid(child, &status, 0) == child && status == 0;

    MDB_txn *transaction;
    signal(SIGBUS, _exit);
    _exit(mdb_txn_begin(environment, NULL, MDB_RDONLY, &transaction) ||
          !read_through(transaction, FREE_LIST, false) || !read_through(transaction, MAIN_TABLE, true));
}

/* A file that ends early may still be whole: LMDB never writes pages that it frees again at once. */
static bool is_whole(MDB_env *environment, const char *path)
{
    MDB_envinfo info;
    MDB_stat layout;
    struct stat file;
    mdb_env_info(environment, &info);
    mdb_env_stat(environment, &layout);
    size_t page = layout.ms_psize; /* that of the machine that made the file */
    if (stat(path, &file))
        return false;
    return (size_t)file.st_size >= (info.me_last_pgno + 1) * page ||
           ((size_t)file.st_size % page == 0 && can_read_everything(environment));
}

/* Writes go straight to the map, which spares a commit a system call for each page. On a disk that would
 * turn a lack of room into SIGBUS. */
static MDB_env *open_in_memory(unsigned tables)
{
    int fd = descriptor_of_memory_file("driftrig");
    if (fd < 0)
        return NULL;
    /* LMDB tells a map's address only if it is "fixed", which means nothing for a file opened once. */
    MDB_env *environment = open_map(descriptor_path(fd), tables, MDB_NOSYNC | MDB_WRITEMAP | MDB_FIXEDMAP);
    close(fd);

    MDB_envinfo map;
    if (environment && !mdb_env_info(environment, &map))
        mapping_keep_out_of_dumps(map.me_mapaddr, map.me_mapsize);
    return environment;
}

static MDB_env *open_temporary(unsigned tables)
{
    MDB_env *environment = open_in_memory(tables);
    if (environment)
        return environment;

    char *path = text_printf("%s/driftrig-XXXXXX", folder_for_temporaries());
    int fd = mkstemp(path);
    if (fd < 0)
        return problem("cannot create a file in %s: %s", folder_for_temporaries(), strerror(errno));
    close(fd);

    environment = open_map(path, tables, MDB_NOSYNC);
    unlink(path);
    return environment;
}

/* The file gets its name only once it is valid, so a first start that is cut short leaves nothing that
 * the next would refuse. */
static bool create_file(int folder, const char *path, unsigned tables)
{
    const char *draft = text_printf("%s.new", path);
    unlink(draft);
    MDB_env *environment = open_map(draft, tables, 0);
    if (!environment)
        return false;
    int status = mdb_env_sync(environment, true);
    mdb_env_close(environment);
    if (!status && (rename(draft, path) || fsync(folder)))
        status = errno;
    return !status || problem("cannot create %s: %s", path, mdb_strerror(status));
}

static MDB_env *refuse_truncated(const char *path)
{
    return problem("%s is truncated: restore it, or choose another folder", path);
}

MDB_env *environment_open(const char *folder, unsigned tables)
{
    signal(SIGXFSZ, SIG_IGN); /* a write past the file size limit then fails, as on a full disk */
    if (!folder)
        return open_temporary(tables);
    int lock = folder_make(folder) ? lock_folder(folder) : -1;
    if (lock < 0)
        return NULL;

    const char *path = text_printf("%s/data.mdb", folder);
    struct stat file;
    if (lstat(path, &file) && errno == ENOENT && !create_file(lock, path, tables))
        return NULL;
    /* LMDB would take an empty file for a new one, and the loss would go unnoticed. */
    if (stat(path, &file) == 0 && file.st_size == 0)
        return refuse_truncated(path);

    MDB_env *environment = open_map(path, tables, 0);
    if (!environment || is_whole(environment, path))
        return environment;
    mdb_env_close(environment);
    return refuse_truncated(path);
}

void environment_grow_ahead(MDB_env *environment, size_t *filled)
{
    MDB_envinfo map;
    MDB_stat layout;
    mdb_env_info(environment, &map);
    mdb_env_stat(environment, &layout);
    size_t used = (map.me_last_pgno + 1) * layout.ms_psize;
    if (!map.me_mapaddr || used < *filled)
        return;
    mapping_fill((char *)map.me_mapaddr + used, MIN(GROWTH, map.me_mapsize - used));
    *filled = used + GROWTH;
}
