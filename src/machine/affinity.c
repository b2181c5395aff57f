#include "machine/affinity.h"

#include "base/util.h"
#include "machine/machine.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>

enum { MAX_CPUS = 8192 }; /* the most that Linux can be built for */

typedef struct {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
} cpu_mask;

/* When asked to bind, OpenMP pins the first thread to one place, and its list of places is all that
 * remains of the affinity that the process began with. Returns whether it binds. */
static bool add_openmp_places(cpu_mask *mask)
{
    /* Merely asking starts LLVM's runtime, which takes milliseconds. */
    if (!getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY") &&
        !getenv("KMP_AFFINITY"))
        return false;
    int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
    for (int place = 0; place < places; place++) {
        int count = omp_get_place_num_procs(place), *cpus = calloc(count + 1, sizeof *cpus);
        if (!cpus)
            return false;
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET_S(cpus[i], sizeof *mask, mask->sets);
        free(cpus);
    }
    return places > 0;
}

void rt_keep_affinity(hwloc_topology_t topology, hwloc_bitmap_t cpus)
{
    /* Over all threads, because the caller may be one that its program has pinned. */
    hwloc_bitmap_t bound = hwloc_bitmap_alloc();
    if (bound && hwloc_get_cpubind(topology, bound, HWLOC_CPUBIND_PROCESS) == 0) {
        cpu_mask places = {0};
        bool binds = add_openmp_places(&places);
        for (unsigned cpu = 0; binds && cpu < MAX_CPUS; cpu++)
            if (CPU_ISSET_S(cpu, sizeof places, places.sets))
                hwloc_bitmap_set(bound, cpu);
        if (hwloc_bitmap_intersects(cpus, bound))
            hwloc_bitmap_and(cpus, cpus, bound);
    }
    hwloc_bitmap_free(bound);
}

int rt_count_affinity(void)
{
    cpu_mask mask = {0};
    sched_getaffinity(0, sizeof mask, mask.sets);
    add_openmp_places(&mask);
    return (int)rt_max(1, CPU_COUNT_S(sizeof mask, mask.sets));
}

void rt_machine_prepare_program(bool keep_pinned)
{
    /* The plug-ins find GPUs and PCI devices, and take longer to load than all the rest. */
    setenv("HWLOC_PLUGINS_PATH", "", 0);
    cpu_mask places = {0};
    if (!keep_pinned && add_openmp_places(&places))
        sched_setaffinity(0, sizeof places, places.sets);
}
