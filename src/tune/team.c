#include "tune/team.h"

#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool *taken; /* by CPU */
    bool *crowded;      /* by thread */
    atomic_bool *any_crowded;
} seating;

static void claim_own_cpu(const void *context, size_t thread, size_t end)
{
    (void)end;
    const seating *seats = context;
    int cpu = sched_getcpu();
    seats->crowded[thread] =
        cpu >= 0 && cpu < CPU_SETSIZE && atomic_exchange(&seats->taken[cpu], true);
    if (seats->crowded[thread])
        *seats->any_crowded = true;
}

static void move_to_free_cpu(const void *context, size_t thread, size_t end)
{
    (void)end;
    const seating *seats = context;
    cpu_set_t allowed, chosen;
    if (!seats->crowded[thread] || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed) && !atomic_exchange(&seats->taken[cpu], true)) {
            CPU_ZERO(&chosen);
            CPU_SET(cpu, &chosen);
            sched_setaffinity(0, sizeof chosen, &chosen);
            sched_setaffinity(0, sizeof allowed, &allowed);
            return;
        }
    }
}

void rt_team_spread(int threads)
{
    if (threads <= 1 || threads > CPU_SETSIZE)
        return;
    atomic_bool taken[CPU_SETSIZE] = {0}, any_crowded = false;
    bool crowded[CPU_SETSIZE] = {0};
    seating seats = {taken, crowded, &any_crowded};
    rt_parallel_for(threads, (size_t)threads, claim_own_cpu, &seats);
    if (any_crowded)
        rt_parallel_for(threads, (size_t)threads, move_to_free_cpu, &seats);
}
