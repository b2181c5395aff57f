#include "base/parallel.h"

#include "base/util.h"

#include <omp.h>
#include <pthread.h>

void rt_parallel_for(int threads, size_t count, rt_range_fn *body, const void *context)
{
    if (threads <= 1 || count <= 1 || omp_in_parallel()) {
        body(context, 0, count);
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        /* The team may be smaller than asked for. It is not cut to count, because libgomp ends the
         * threads that a smaller team leaves out and must start them again for the next call. */
        size_t team = (size_t)omp_get_num_threads(), rank = (size_t)omp_get_thread_num();
        size_t begin = rt_share_start(count, team, rank);
        size_t end = rt_share_start(count, team, rank + 1);
        if (begin < end)
            body(context, begin, end);
    }
}

void rt_parallel_rest(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

/* A child would wait for ever on a libgomp team that fork did not copy, the host program's
 * included. LLVM's runtime looks after itself. */
#ifndef KMP_VERSION_MAJOR
__attribute__((constructor)) static void rest_before_fork(void)
{
    pthread_atfork(rt_parallel_rest, NULL, NULL);
}
#endif
