#include "base/pages.h"

#include "base/parallel.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Linux has it since 5.14, and refuses it harmlessly before. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

typedef struct {
    char *first;
    size_t size;
} pages;

static void populate(const void *context, size_t begin, size_t end)
{
    const pages *p = context;
    madvise(p->first + begin * p->size, (end - begin) * p->size, MADV_POPULATE_WRITE);
}

void rt_pages_provide(void *memory, size_t bytes, int threads)
{
    const size_t size = (size_t)sysconf(_SC_PAGESIZE), head = -(uintptr_t)memory % size;
    if (bytes < head + size)
        return;
    const pages whole = {(char *)memory + head, size};
    const size_t count = (bytes - head) / size;
    unsigned char resident;
    if (mincore(whole.first + count / 2 * size, size, &resident) == 0 && !(resident & 1))
        rt_parallel_for(threads, count, populate, &whole);
}
