#include "machine/machine.h"
#include "scratch.h"
#include "unit.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#define K ((size_t)1024)

static rt_machine discover_under(const char *variable, const char *value)
{
    rt_machine machine;
    setenv(variable, value, 1);
    rt_machine_discover(&machine);
    unsetenv(variable);
    return machine;
}

static rt_machine recorded(const char *name)
{
    const char *data = getenv("REDTUNE_TEST_DATA");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/topologies/%s.xml", data ? data : "", name);
    if (access(path, R_OK) != 0) {
        print_message("%s is absent\n", path);
        skip();
    }
    return discover_under("HWLOC_XMLFILE", path);
}

static int count_boxes(const rt_machine *machine, const char *type, bool usable_only)
{
    int count = 0;
    for (size_t i = 0; i < machine->node_count; i++) {
        const rt_topology_node *box = &machine->nodes[i];
        assert_true(box->parent < (int)i && (box->parent >= 0 || i == 0));
        count += strcmp(box->type, type) == 0 && (box->usable || !usable_only);
    }
    return count;
}

static void recorded_machines_are_counted_right(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int packages, cores, pus, numa_nodes, kinds;
        size_t l1, l2, l3, last_level;
        const char *model;
    } machines[] = {
        {"raptorlake-hybrid", 1, 14, 20, 1, 2, 48, 1280, 24 * K, 24 * K, "i7-1370P"},
        {"arm-gb10", 1, 20, 20, 1, 2, 64, 2 * K, 8 * K, 24 * K, "part 0xd85"},
        {"epyc7763-2s", 2, 128, 128, 2, 1, 32, 512, 32 * K, 512 * K, "EPYC 7763"},
        {"numa24-384pu", 24, 192, 384, 24, 1, 32, 256, 20 * K, 480 * K, "E5-4640"},
        {"offline-cpus", 4, 6, 7, 1, 1, 16, K, 4 * K, 16 * K, "unknown"},
        {"cpuset-restricted", 6, 10, 10, 3, 1, 64, K, 0, 10 * K, "unknown"},
        {"power8", 2, 8, 16, 2, 1, 0, 0, 8 * K, 64 * K, "POWER8NVL"},
        {"qemu-vm", 2, 18, 36, 1, 1, 32, 4 * K, 16 * K, 96 * K, "QEMU"},
    };
    for (size_t i = 0; i < RT_COUNT(machines); i++) {
        rt_machine found = recorded(machines[i].name);
        assert_false(found.is_thissystem);
        assert_int_equal(found.packages, machines[i].packages);
        assert_int_equal(found.cores, machines[i].cores);
        assert_int_equal(found.usable_cores, machines[i].cores);
        assert_int_equal(found.pus, machines[i].pus);
        assert_int_equal(found.usable_cpus, machines[i].pus);
        assert_int_equal(found.numa_nodes, machines[i].numa_nodes);
        assert_int_equal(found.core_kind_count, machines[i].kinds);
        assert_int_equal(found.caches[0].bytes, machines[i].l1 * K);
        assert_int_equal(found.caches[1].bytes, machines[i].l2 * K);
        assert_int_equal(found.caches[2].bytes, machines[i].l3 * K);
        assert_int_equal(rt_machine_cache(&found, 3).usable_bytes, machines[i].last_level * K);
        assert_true(rt_machine_cache(&found, 1).bytes > 0 && rt_machine_cache(&found, 2).bytes > 0);
        assert_contains(found.cpu_model, machines[i].model);
        assert_int_equal(count_boxes(&found, "PU", true), machines[i].pus);
        assert_int_equal(count_boxes(&found, "Core", false), machines[i].cores);
        rt_machine_release(&found);
    }
}

static void the_fastest_kind_comes_first(void **state)
{
    (void)state;
    rt_machine found = recorded("raptorlake-hybrid");
    assert_string_equal(found.core_kinds[0].name, "IntelCore");
    assert_true(found.core_kinds[0].cores == 6 && found.core_kinds[0].pus == 12);
    assert_string_equal(found.core_kinds[1].name, "IntelAtom");
    assert_true(found.core_kinds[1].cores == 8 && found.core_kinds[1].pus == 8);
    assert_string_equal(found.cpu_id, "GenuineIntel family 6 model 186");
    rt_machine_release(&found);
}

static void a_machine_may_show_only_pus(void **state)
{
    (void)state;
    rt_machine found = discover_under("HWLOC_SYNTHETIC", "pu:6");
    assert_true(found.packages == 1 && found.cores == 6 && found.usable_cores == 6);
    assert_int_equal(found.caches[0].bytes, 0);
    assert_int_equal(rt_machine_cache(&found, 3).usable_bytes, 6 * RT_TYPICAL_L2_BYTES);
    rt_machine_release(&found);
}

static void a_cpuset_leaves_the_rest_visible(void **state)
{
    static const char *const xml =
        "<?xml version=\"1.0\"?>\n<topology version=\"2.0\">\n"
        "<object type=\"Machine\" cpuset=\"0x3\" complete_cpuset=\"0x3\" allowed_cpuset=\"0x2\" "
        "nodeset=\"0x1\" complete_nodeset=\"0x1\" allowed_nodeset=\"0x1\">\n"
#define LEAF(type, index, cpus)                                                                    \
    "<object type=\"" type "\" os_index=\"" index "\" cpuset=\"" cpus "\" complete_cpuset=\"" cpus \
    "\" nodeset=\"0x1\" complete_nodeset=\"0x1\"/>\n"
        LEAF("NUMANode", "0", "0x3") LEAF("PU", "0", "0x1")
            LEAF("PU", "1", "0x2") "</object>\n</topology>\n";
    rt_machine found = discover_under("HWLOC_XMLFILE", scratch_write(*state, "two.xml", xml));
    assert_true(!found.is_thissystem && found.pus == 2 && found.usable_cpus == 1);
    assert_int_equal(count_boxes(&found, "PU", true), 1);
    rt_machine_release(&found);
}

static void affinity_limits_the_cpus_and_is_left_alone(void **state)
{
    (void)state;
    cpu_set_t before, one, after;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    assert_int_equal(rt_machine_local()->allowed_cpus, CPU_COUNT(&before));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    rt_machine found;
    rt_machine_discover(&found);
    sched_getaffinity(0, sizeof after, &after);
    sched_setaffinity(0, sizeof before, &before);

    assert_true(CPU_EQUAL(&one, &after) && found.is_thissystem);
    assert_true(found.usable_cpus == 1 && found.usable_cores == 1);
    assert_int_equal(found.pus, rt_machine_local()->pus);
    assert_int_equal(found.caches[1].usable_bytes, found.caches[1].bytes);
    rt_machine_release(&found);
}

static void available_memory_obeys_the_address_space_limit(void **state)
{
    (void)state;
    uint64_t free_bytes = rt_available_memory();
    assert_in_range(free_bytes, 1, rt_machine_local()->memory_bytes);
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){free_bytes / 2, before.rlim_max});
    uint64_t limited = rt_available_memory();
    setrlimit(RLIMIT_AS, &before);
    assert_true(limited < free_bytes / 2);
}

static void isa_names_parse(void **state)
{
    (void)state;
    rt_isa isa;
    rt_error error;
    assert_true(rt_isa_parse("AVX512", &isa, &error) && isa == RT_ISA_AVX512);
    assert_false(rt_isa_parse("sse2", &isa, &error));
    assert_contains(error.message, "portable, neon, avx2, avx512");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recorded_machines_are_counted_right),
        cmocka_unit_test(the_fastest_kind_comes_first),
        cmocka_unit_test(a_machine_may_show_only_pus),
        scratch_test(a_cpuset_leaves_the_rest_visible),
        cmocka_unit_test(affinity_limits_the_cpus_and_is_left_alone),
        cmocka_unit_test(available_memory_obeys_the_address_space_limit),
        cmocka_unit_test(isa_names_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
