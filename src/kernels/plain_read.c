#include "base/parallel.h"
#include "base/util.h"
#include "kernels/kernel.h"

/* Threads share the bytes by cache lines, and read them in stretches of four streams. */
enum { LINE = 64, STRETCH = 256 << 10 };

typedef struct {
    const rt_kernels *kernels;
    const char *data;
    size_t bytes, passes;
} reading;

static void read_lines(const void *context, size_t begin, size_t end)
{
    const reading *r = context;
    size_t stop = rt_min(end * LINE, r->bytes);
    for (size_t pass = 0; pass < r->passes; pass++) {
        for (size_t at = begin * LINE; at < stop; at += STRETCH) {
            volatile unsigned any = r->kernels->read(r->data + at, rt_min(STRETCH, stop - at));
            (void)any;
        }
    }
}

void rt_plain_read(const void *data, size_t bytes, size_t passes, int threads, rt_isa isa)
{
    /* A load that spans two lines is slower, so the bytes before the first whole one go apart. */
    size_t head = rt_min(-(uintptr_t)data % LINE, bytes);
    reading r = {rt_plain_variant(isa)->kernels[REDTUNE_F32], data, head, passes};
    read_lines(&r, 0, 1);
    r.data += head;
    r.bytes = bytes - head;
    rt_parallel_for(threads, rt_ceil_div(r.bytes, LINE), read_lines, &r);
}
