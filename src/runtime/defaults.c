#include "runtime/defaults.h"

#include "base/util.h"

#include <math.h>

/* In bytes that a sum reads from cache meanwhile: starting a team at all, and each thread of it. */
enum { TEAM_COST = 272 << 10, THREAD_COST = 12 << 10 };
enum { SHORT_LENGTH = 64 };

static int default_threads(const rt_problem *problem, const rt_resources *resources)
{
    size_t bytes = rt_input_bytes(problem), work = bytes * rt_ops[problem->op].cost;
    /* Short outputs take about as long again to finish. */
    if (rt_reduced_runs(problem).length < SHORT_LENGTH)
        work *= 2;
    /* Beyond a core's own cache a byte takes about twice as long, and more cores bring more. */
    if (bytes > resources->l2_bytes)
        work += bytes;
    if (work < (size_t)2 * TEAM_COST)
        return 1;
    /* This many minimises work / threads + threads x THREAD_COST. A core's second CPU would only
     * share its load ports. */
    size_t best = rt_min(work / TEAM_COST, (size_t)sqrt((double)work / THREAD_COST));
    if (best >= (size_t)resources->usable_cores)
        return resources->usable_cores;
    /* Few distinct sizes, because an OpenMP team that shrinks ends its surplus threads. */
    return 1 << (63 - __builtin_clzll(best));
}

rt_config rt_default_config(const rt_problem *problem, const rt_resources *resources)
{
    const rt_variant *variant = rt_plain_variant(resources->isa);
    return (rt_config){rt_default_chunk(problem, variant), default_threads(problem, resources),
                       variant};
}
