/* The topology as a flat list, for drawing. */
#include "machine/topology.h"

#include <stdlib.h>

static const char *const box_names[HWLOC_OBJ_TYPE_MAX] = {
    [HWLOC_OBJ_MACHINE] = "Machine", [HWLOC_OBJ_GROUP] = "Group",
    [HWLOC_OBJ_PACKAGE] = "Package", [HWLOC_OBJ_NUMANODE] = "NUMANode",
    [HWLOC_OBJ_DIE] = "Die",         [HWLOC_OBJ_L3CACHE] = "L3",
    [HWLOC_OBJ_L2CACHE] = "L2",      [HWLOC_OBJ_L1CACHE] = "L1",
    [HWLOC_OBJ_CORE] = "Core",       [HWLOC_OBJ_PU] = "PU",
};

static rt_topology_node describe(const rt_topology *topology, hwloc_obj_t object, int parent)
{
    bool is_pu = object->type == HWLOC_OBJ_PU, is_numa = object->type == HWLOC_OBJ_NUMANODE;
    rt_topology_node box = {
        .type = box_names[object->type],
        .parent = parent,
        .index = (int)(is_pu || is_numa ? object->os_index : object->logical_index),
        .kind = is_pu || object->type == HWLOC_OBJ_CORE ? rt_topology_kind(topology, object) : -1,
        .usable = rt_topology_allows(topology, object),
    };
    if (is_numa)
        box.bytes = object->attr->numanode.local_memory;
    else if (hwloc_obj_type_is_cache(object->type))
        box.bytes = object->attr->cache.size;
    return box;
}

/* Only counts while machine->nodes is NULL. */
static void add_boxes(const rt_topology *topology, hwloc_obj_t first, int parent,
                      rt_machine *machine)
{
    for (hwloc_obj_t object = first; object; object = object->next_sibling) {
        int position = box_names[object->type] ? (int)machine->node_count++ : parent;
        if (machine->nodes && position != parent)
            machine->nodes[position] = describe(topology, object, parent);
        add_boxes(topology, object->memory_first_child, position, machine);
        add_boxes(topology, object->first_child, position, machine);
    }
}

void rt_topology_list(const rt_topology *topology, rt_machine *machine)
{
    hwloc_obj_t root = hwloc_get_root_obj(topology->tree);
    add_boxes(topology, root, -1, machine);
    machine->nodes = calloc(rt_max(1, machine->node_count), sizeof *machine->nodes);
    machine->node_count = 0;
    if (machine->nodes)
        add_boxes(topology, root, -1, machine);
}
