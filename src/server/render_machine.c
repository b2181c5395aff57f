#include "server/render.h"
#include "store/machines.h"

#include <math.h>
#include <string.h>

static void render_caches(rt_json *out, const rt_machine *machine)
{
    rt_json_array(out, "caches");
    for (int i = 0; i < RT_CACHE_LEVELS; i++) {
        const rt_cache *cache = &machine->caches[i];
        if (!cache->bytes)
            continue;
        rt_json_object(out, NULL);
        rt_json_string(out, "level", rt_level_name(RT_LEVEL_L1 + i));
        rt_json_int(out, "bytes", (int64_t)cache->bytes);
        rt_json_int(out, "count", cache->count);
        rt_json_int(out, "usable_bytes", (int64_t)cache->usable_bytes);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

static void render_core_kinds(rt_json *out, const rt_machine *machine)
{
    rt_json_array(out, "core_kinds");
    for (int i = 0; i < machine->core_kind_count; i++) {
        const rt_core_kind *kind = &machine->core_kinds[i];
        rt_json_object(out, NULL);
        rt_json_string(out, "name", kind->name);
        rt_json_int(out, "cores", kind->cores);
        rt_json_int(out, "pus", kind->pus);
        rt_json_int(out, "usable_cores", kind->usable_cores);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

static void render_topology(rt_json *out, const rt_machine *machine)
{
    rt_json_array(out, "topology");
    for (size_t i = 0; i < machine->node_count; i++) {
        const rt_topology_node *node = &machine->nodes[i];
        rt_json_object(out, NULL);
        rt_json_string(out, "type", node->type);
        rt_json_optional_int(out, "parent", node->parent, node->parent >= 0);
        rt_json_int(out, "index", node->index);
        rt_json_optional_int(out, "kind", node->kind, node->kind >= 0);
        rt_json_bool(out, "usable", node->usable);
        rt_json_int(out, "bytes", (int64_t)node->bytes);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

void rt_render_hardware(rt_json *out, const rt_machine *machine)
{
    rt_json_string(out, "cpu_model", machine->cpu_model);
    rt_json_string(out, "cpu_id", machine->cpu_id);
    rt_json_string(out, "isa", rt_isa_name(machine->isa));
    rt_json_bool(out, "simulated", !machine->is_thissystem);
    rt_json_int(out, "packages", machine->packages);
    rt_json_int(out, "numa_nodes", machine->numa_nodes);
    rt_json_int(out, "cores", machine->cores);
    rt_json_int(out, "pus", machine->pus);
    rt_json_int(out, "memory_bytes", (int64_t)machine->memory_bytes);
    rt_json_int(out, "allowed_cpus", machine->allowed_cpus);
    rt_json_real(out, "cpu_quota", machine->cpu_quota > 0 ? machine->cpu_quota : NAN);
    rt_json_int(out, "usable_cpus", machine->usable_cpus);
    rt_json_int(out, "usable_cores", machine->usable_cores);
    rt_json_int(out, "usable_numa_nodes", machine->usable_numa_nodes);
    render_caches(out, machine);
    render_core_kinds(out, machine);
    render_topology(out, machine);
}

void rt_render_validators(rt_json *out, const rt_validators *validators)
{
    rt_json_object(out, "validators");
    for (size_t i = 0; i < validators->count; i++)
        rt_json_string(out, validators->rows[i].key, validators->rows[i].value);
    rt_json_end_object(out);
}

void rt_render_differences(rt_json *out, const rt_validators *stored, const rt_validators *current)
{
    rt_validator_difference differences[2 * RT_MAX_VALIDATORS];
    size_t count = rt_validators_diff(stored, current, differences);
    rt_json_array(out, "differences");
    for (size_t i = 0; i < count; i++) {
        rt_json_object(out, NULL);
        rt_json_string(out, "key", differences[i].key);
        rt_json_string(out, "stored", differences[i].stored);
        rt_json_string(out, "current", differences[i].current);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

void rt_render_bandwidth(rt_json *out, rt_db *db, const char *machine)
{
    rt_json_array(out, "bandwidth");
    rt_cursor rows = rt_bandwidth_list(db, machine);
    for (rt_bandwidth_record row; rt_bandwidth_next(&rows, &row);) {
        rt_json_object(out, NULL);
        rt_json_string(out, "level", row.level);
        rt_json_int(out, "threads", row.threads);
        rt_json_int(out, "bytes", row.bytes);
        rt_json_real(out, "gbps", row.gbps);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

void rt_render_standing(rt_json *out, const rt_api *api, const char *fingerprint,
                        const rt_validators *validators)
{
    rt_json_string(out, "fingerprint", fingerprint);
    rt_json_bool(out, "local", strcmp(fingerprint, api->local.fingerprint) == 0);
    rt_render_differences(out, validators, &api->local.validators);
}

void rt_render_machine_facts(rt_json *out, const rt_api *api, rt_db *db,
                             const rt_known_machine *machine)
{
    if (machine == &api->local) {
        rt_json_object(out, "hardware");
        rt_render_hardware(out, rt_machine_local());
        rt_json_end_object(out);
    } else {
        rt_json_raw(out, "hardware", rt_machine_hardware(db, machine->fingerprint));
    }
    rt_render_bandwidth(out, db, machine->fingerprint);
}
