/* Preloaded into the server, this counts what it has allocated and not freed, in the file that HEAP_METER
 * names. Resident memory cannot show a small leak, as it also moves with where the allocator puts things. */
#include <fcntl.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t members, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void real_free(void *block) __asm__("__libc_free");

static struct counts {
    int64_t blocks, bytes;
} early, *counts = &early;

__attribute__((constructor)) static void share_counts(void)
{
    const char *path = getenv("HEAP_METER");
    int fd = path ? open(path, O_RDWR) : -1;
    if (fd < 0 || ftruncate(fd, sizeof *counts))
        abort();
    struct counts *shared = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared == MAP_FAILED)
        abort();
    close(fd);
    *shared = early;
    counts = shared;
}

static void *counted(void *block, int64_t sign)
{
    if (block) {
        counts->blocks += sign;
        counts->bytes += sign * (int64_t)malloc_usable_size(block);
    }
    return block;
}

void *malloc(size_t size)
{
    return counted(real_malloc(size), 1);
}

void *calloc(size_t nmemb, size_t size)
{
    return counted(real_calloc(nmemb, size), 1);
}

void *realloc(void *ptr, size_t size)
{
    return counted(real_realloc(counted(ptr, -1), size), 1);
}

void free(void *ptr)
{
    real_free(counted(ptr, -1));
}
