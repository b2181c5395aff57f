#include "machine/machine.h"

#include "machine/affinity.h"
#include "machine/cgroup.h"
#include "machine/topology.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* A fraction of a CPU gets no thread: the whole team would be throttled for it. */
static void set_usable_cpus(rt_machine *machine, int allowed)
{
    double quota = machine->is_thissystem ? rt_cgroup_cpu_quota("") : INFINITY;
    machine->allowed_cpus = allowed;
    machine->cpu_quota = isfinite(quota) ? quota : 0;
    machine->usable_cpus = (int)fmax(1, fmin(allowed, quota));
}

static bool load(hwloc_topology_t tree)
{
    /* With the disallowed CPUs in, a cpuset and an affinity of the same CPUs are one machine. */
    unsigned long flags =
        HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED | HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING;
    return hwloc_topology_set_flags(tree, flags) == 0 && hwloc_topology_load(tree) == 0;
}

static bool ask_hwloc(rt_machine *machine)
{
    hwloc_topology_t tree;
    if (hwloc_topology_init(&tree) != 0)
        return false;
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    bool found = allowed && load(tree) &&
                 hwloc_bitmap_and(allowed, hwloc_topology_get_allowed_cpuset(tree),
                                  hwloc_topology_get_topology_cpuset(tree)) == 0 &&
                 !hwloc_bitmap_iszero(allowed);
    if (found) {
        machine->is_thissystem = hwloc_topology_is_thissystem(tree);
        if (machine->is_thissystem)
            rt_keep_affinity(tree, allowed);
        set_usable_cpus(machine, hwloc_bitmap_weight(allowed));
        rt_topology topology = {tree, allowed};
        rt_topology_summarise(&topology, machine);
        rt_topology_list(&topology, machine);
    }
    hwloc_bitmap_free(allowed);
    hwloc_topology_destroy(tree);
    return found;
}

/* The library must still reduce, on as many threads as it may. */
static void assume_flat(rt_machine *machine)
{
    int cpus = rt_count_affinity();
    machine->is_thissystem = true;
    set_usable_cpus(machine, cpus);
    machine->packages = machine->numa_nodes = machine->usable_numa_nodes = 1;
    machine->cores = machine->pus = cpus;
    machine->usable_cores = machine->usable_cpus;
    machine->core_kind_count = 1;
    machine->core_kinds[0] = (rt_core_kind){"kind0", cpus, cpus, cpus};
}

void rt_machine_discover(rt_machine *machine)
{
    *machine = (rt_machine){.isa = rt_machine_isa()};
    if (!ask_hwloc(machine))
        assume_flat(machine);
    if (!*machine->cpu_model)
        snprintf(machine->cpu_model, sizeof machine->cpu_model, "unknown");
    if (!*machine->cpu_id)
        snprintf(machine->cpu_id, sizeof machine->cpu_id, "unknown");
}

void rt_machine_release(rt_machine *machine)
{
    free(machine->nodes);
    *machine = (rt_machine){0};
}

static rt_machine local;

static void discover_local(void)
{
    rt_machine_discover(&local);
}

const rt_machine *rt_machine_local(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover_local);
    return &local;
}

rt_cache rt_machine_cache(const rt_machine *machine, int level)
{
    if (level >= RT_CACHE_LEVELS && machine->caches[RT_CACHE_LEVELS - 1].bytes)
        return machine->caches[RT_CACHE_LEVELS - 1];
    rt_cache cache = machine->caches[level <= 1 ? 0 : 1];
    size_t typical = level <= 1 ? RT_TYPICAL_L1_BYTES : RT_TYPICAL_L2_BYTES;
    return cache.bytes ? cache
                       : (rt_cache){typical, machine->cores, typical * machine->usable_cores};
}
