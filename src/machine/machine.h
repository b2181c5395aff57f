/* The hardware, and the part of it that this process may use. */
#ifndef RT_MACHINE_MACHINE_H
#define RT_MACHINE_MACHINE_H

#include "machine/isa.h"

#include <stdint.h>

enum { RT_CACHE_LEVELS = 3, RT_MAX_CORE_KINDS = 8, RT_MODEL_SIZE = 128 };
enum { RT_TYPICAL_L1_BYTES = 32 << 10, RT_TYPICAL_L2_BYTES = 512 << 10 };

/* One level of data cache. All 0 where the level is missing or its size is unknown. */
typedef struct {
    size_t bytes;        /* of the one above the fastest usable core */
    int count;           /* in the whole machine */
    size_t usable_bytes; /* of all those that usable_cpus threads can fill at once */
} rt_cache;

typedef struct {
    char name[32]; /* such as IntelAtom; "kind0" if it has none */
    int cores, pus, usable_cores;
} rt_core_kind;

/* One box of the topology. Boxes come depth first, each before its children. */
typedef struct {
    const char *type; /* Machine, Group, Package, Die, NUMANode, L3, L2, L1, Core or PU */
    int parent;       /* a position in the list; -1 for the Machine */
    int index;        /* the operating system's number for a PU or NUMANode, else a count from 0 */
    int kind;         /* a position in core_kinds for a Core or PU, else -1 */
    bool usable;      /* it holds, or is local to, a CPU in the process's affinity */
    uint64_t bytes;   /* of a cache or NUMANode, else 0 */
} rt_topology_node;

typedef struct {
    char cpu_model[RT_MODEL_SIZE];
    char cpu_id[RT_MODEL_SIZE]; /* vendor, family and model: a hypervisor may blur the name */
    rt_isa isa;
    bool is_thissystem; /* false under HWLOC_XMLFILE or HWLOC_SYNTHETIC: store no timings then */

    int packages, numa_nodes, cores, pus; /* numa_nodes counts those with CPUs */
    uint64_t memory_bytes;

    int allowed_cpus; /* PUs under the cpuset and the affinity */
    double cpu_quota; /* the cgroup's limit, in CPUs; 0 if there is none */
    int usable_cpus;  /* allowed_cpus within the quota, and at least 1 */
    int usable_cores; /* cores with an allowed PU, at most usable_cpus */
    int usable_numa_nodes;

    rt_cache caches[RT_CACHE_LEVELS]; /* L1 first */

    int core_kind_count;                        /* at least 1 */
    rt_core_kind core_kinds[RT_MAX_CORE_KINDS]; /* fastest first */

    size_t node_count; /* 0 if hwloc failed; the counts then come from the C library */
    rt_topology_node *nodes;
} rt_machine;

/* This machine, discovered at the first call. Never NULL, and changes no thread's binding. */
const rt_machine *rt_machine_local(void);

/* Discovers afresh. Pair with rt_machine_release. */
void rt_machine_discover(rt_machine *machine);
void rt_machine_release(rt_machine *machine);

/* Like a level of machine->caches, with typical sizes for an L1 or L2 that is unknown. Level 3 is
 * the last level, whichever that is. Use it to size things; show machine->caches. */
rt_cache rt_machine_cache(const rt_machine *machine, int level);

/* Bytes that could be allocated and touched now, within the cgroup's limit and RLIMIT_AS. */
uint64_t rt_available_memory(void);

/* For a program's main, before it starts threads or processes; a library must not call it. Spares
 * hwloc its plug-ins, and undoes the pinning of the first thread that OMP_PROC_BIND causes, which
 * new threads and worker processes would inherit. A process that times kernels passes keep_pinned.
 */
void rt_machine_prepare_program(bool keep_pinned);

#endif
