/* The limits that the kernels are held against, on the default number of threads, for ctypes. */
#include "base/parallel.h"
#include "runtime/lookup.h"

#include <string.h>

REDTUNE_API void plain_read(const void *data, size_t bytes);
REDTUNE_API void plain_copy(void *to, const void *from, size_t bytes);

void plain_read(const void *data, size_t bytes)
{
    const rt_resources *resources = rt_local_resources();
    rt_problem sum = {RT_OP_SUM, REDTUNE_F32, {1, bytes / sizeof(float), 1}};
    rt_plain_read(data, bytes, 1, rt_default_config(&sum, resources).threads, resources->isa);
}

typedef struct {
    char *to;
    const char *from;
} copy;

static void copy_range(const void *context, size_t begin, size_t end)
{
    const copy *c = context;
    memcpy(c->to + begin, c->from + begin, end - begin);
}

void plain_copy(void *to, const void *from, size_t bytes)
{
    rt_parallel_for(rt_local_resources()->usable_cores, bytes, copy_range, &(copy){to, from});
}
