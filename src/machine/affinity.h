/* The CPUs that the process may run on. */
#ifndef RT_MACHINE_AFFINITY_H
#define RT_MACHINE_AFFINITY_H

#include <hwloc.h>

/* Keeps of `cpus` those that taskset, Slurm or the like gave the process. */
void rt_keep_affinity(hwloc_topology_t topology, hwloc_bitmap_t cpus);

/* How many there are, for when hwloc has failed. */
int rt_count_affinity(void);

#endif
