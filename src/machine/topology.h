/* Turns hwloc's tree into the fields of an rt_machine. */
#ifndef RT_MACHINE_TOPOLOGY_H
#define RT_MACHINE_TOPOLOGY_H

#include "machine/machine.h"

#include <hwloc.h>

typedef struct {
    hwloc_topology_t tree;
    hwloc_const_bitmap_t allowed; /* holds at least one PU of the tree */
} rt_topology;

/* Sets the model, the counts, the caches and the core kinds. Needs machine->usable_cpus. */
void rt_topology_summarise(const rt_topology *topology, rt_machine *machine);

/* Sets machine->nodes, or leaves it empty if memory ran out. */
void rt_topology_list(const rt_topology *topology, rt_machine *machine);

/* The position in core_kinds of a Core or PU. */
int rt_topology_kind(const rt_topology *topology, hwloc_obj_t object);

static inline bool rt_topology_allows(const rt_topology *topology, hwloc_obj_t object)
{
    return hwloc_bitmap_intersects(object->cpuset, topology->allowed);
}

#endif
