#include "machine/topology.h"

#include <stdio.h>
#include <string.h>

#define FOR_EACH(object, topology, type)                                                           \
    for (hwloc_obj_t object = NULL;                                                                \
         ((object) = hwloc_get_next_obj_by_type((topology)->tree, type, object));)

/* Some virtual machines show PUs and no cores. */
static hwloc_obj_type_t core_type(const rt_topology *topology)
{
    return hwloc_get_nbobjs_by_type(topology->tree, HWLOC_OBJ_CORE) > 0 ? HWLOC_OBJ_CORE
                                                                        : HWLOC_OBJ_PU;
}

static int count_with_cpus(const rt_topology *topology, hwloc_obj_type_t type, bool allowed_only)
{
    int count = 0;
    FOR_EACH (object, topology, type)
        count += allowed_only ? rt_topology_allows(topology, object)
                              : !hwloc_bitmap_iszero(object->cpuset);
    return count;
}

/* hwloc ranks kinds from the slowest, and may make one for each top frequency. The slowest ones
 * share our last place. */
int rt_topology_kind(const rt_topology *topology, hwloc_obj_t object)
{
    int rank = hwloc_cpukinds_get_by_cpuset(topology->tree, object->cpuset, 0);
    int kinds = hwloc_cpukinds_get_nr(topology->tree, 0);
    return rank < 0 ? 0 : (int)rt_min(kinds - 1 - rank, RT_MAX_CORE_KINDS - 1);
}

static const char *kind_info(const rt_topology *topology, int kind, const char *name)
{
    int rank = hwloc_cpukinds_get_nr(topology->tree, 0) - 1 - kind;
    unsigned count;
    struct hwloc_info_s *infos;
    if (rank < 0 || hwloc_cpukinds_get_info(topology->tree, rank, NULL, NULL, &count, &infos, 0))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (strcmp(infos[i].name, name) == 0)
            return infos[i].value;
    return NULL;
}

static void count_kinds(const rt_topology *topology, rt_machine *machine)
{
    FOR_EACH (core, topology, core_type(topology)) {
        int position = rt_topology_kind(topology, core);
        rt_core_kind *kind = &machine->core_kinds[position];
        kind->cores++;
        kind->pus += hwloc_bitmap_weight(core->cpuset);
        kind->usable_cores += rt_topology_allows(topology, core);
        machine->core_kind_count = (int)rt_max(machine->core_kind_count, position + 1);
    }
    for (int i = 0; i < machine->core_kind_count; i++) {
        rt_core_kind *kind = &machine->core_kinds[i];
        const char *name = kind_info(topology, i, "CoreType");
        if (name)
            snprintf(kind->name, sizeof kind->name, "%s", name);
        else
            snprintf(kind->name, sizeof kind->name, "kind%d", i);
    }
}

static hwloc_obj_t fastest_allowed_pu(const rt_topology *topology)
{
    hwloc_obj_t fastest = NULL;
    FOR_EACH (pu, topology, HWLOC_OBJ_PU)
        if (rt_topology_allows(topology, pu) &&
            (!fastest || rt_topology_kind(topology, pu) < rt_topology_kind(topology, fastest)))
            fastest = pu;
    return fastest;
}

static rt_cache measure_cache(const rt_topology *topology, hwloc_obj_t pu, int level, int threads)
{
    hwloc_obj_type_t type = (hwloc_obj_type_t)(HWLOC_OBJ_L1CACHE + level);
    hwloc_obj_t own = pu;
    while (own && own->type != type)
        own = own->parent;
    if (!own || own->attr->cache.size == 0)
        return (rt_cache){0};
    size_t reached = 0, bytes = 0;
    FOR_EACH (cache, topology, type) {
        if (rt_topology_allows(topology, cache)) {
            reached++;
            bytes += cache->attr->cache.size;
        }
    }
    /* Under a quota there may be fewer threads than caches. */
    if (reached > (size_t)threads)
        bytes = rt_min(bytes, threads * own->attr->cache.size);
    return (rt_cache){own->attr->cache.size, count_with_cpus(topology, type, false), bytes};
}

/* hwloc puts these on the package or the machine, or on the kind where kinds differ in them. */
static const char *cpu_info(const rt_topology *topology, hwloc_obj_t pu, const char *name)
{
    const char *value = kind_info(topology, rt_topology_kind(topology, pu), name);
    for (hwloc_obj_t object = pu; object && !value; object = object->parent)
        value = hwloc_obj_get_info_by_name(object, name);
    return value;
}

static void append_words(char text[RT_MODEL_SIZE], const char *words)
{
    while (*(words += strspn(words, " \t"))) {
        size_t used = strlen(text), length = strcspn(words, " \t");
        snprintf(text + used, RT_MODEL_SIZE - used, "%s%.*s", used ? " " : "", (int)length, words);
        words += length;
    }
}

static void name_cpu(const rt_topology *topology, hwloc_obj_t pu, rt_machine *machine)
{
    static const struct {
        const char *info, *label;
    } parts[] = {
        {"CPUVendor", ""},           {"CPUFamilyNumber", "family"},
        {"CPUModelNumber", "model"}, {"CPUImplementer", "implementer"},
        {"CPUPart", "part"},
    };
    for (size_t i = 0; i < RT_COUNT(parts); i++) {
        const char *value = cpu_info(topology, pu, parts[i].info);
        if (value) {
            append_words(machine->cpu_id, parts[i].label);
            append_words(machine->cpu_id, value);
        }
    }
    const char *model = cpu_info(topology, pu, "CPUModel");
    append_words(machine->cpu_model, model ? model : machine->cpu_id);
}

void rt_topology_summarise(const rt_topology *topology, rt_machine *machine)
{
    machine->packages = (int)rt_max(1, count_with_cpus(topology, HWLOC_OBJ_PACKAGE, false));
    machine->numa_nodes = count_with_cpus(topology, HWLOC_OBJ_NUMANODE, false);
    machine->cores = count_with_cpus(topology, core_type(topology), false);
    machine->pus = count_with_cpus(topology, HWLOC_OBJ_PU, false);
    machine->memory_bytes = hwloc_get_root_obj(topology->tree)->total_memory;
    machine->usable_cores =
        (int)rt_min(machine->usable_cpus, count_with_cpus(topology, core_type(topology), true));
    machine->usable_numa_nodes = count_with_cpus(topology, HWLOC_OBJ_NUMANODE, true);
    count_kinds(topology, machine);
    hwloc_obj_t pu = fastest_allowed_pu(topology);
    for (int level = 0; level < RT_CACHE_LEVELS; level++)
        machine->caches[level] = measure_cache(topology, pu, level, machine->usable_cpus);
    name_cpu(topology, pu, machine);
}
