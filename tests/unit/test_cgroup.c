#include "machine/cgroup.h"
#include "scratch.h"
#include "unit.h"

#include <math.h>

#define V2_MOUNT "30 24 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static void join(const char *root, const char *membership, const char *mounts)
{
    scratch_write(root, "proc/self/cgroup", membership);
    scratch_write(root, "proc/self/mountinfo", mounts);
}

static void no_cgroups_set_no_limit(void **state)
{
    assert_true(isinf(rt_cgroup_cpu_quota(*state)) && isinf(rt_cgroup_free_memory(*state)));
    join(*state, "0::/job\n", V2_MOUNT);
    scratch_write(*state, "cg/job/cpu.max", "max 100000\n");
    scratch_write(*state, "cg/job/memory.max", "max\n");
    assert_true(isinf(rt_cgroup_cpu_quota(*state)) && isinf(rt_cgroup_free_memory(*state)));
}

static void v2_takes_the_tightest_ancestor(void **state)
{
    join(*state, "0::/slurm/job:7/step\n", V2_MOUNT);
    scratch_write(*state, "cg/slurm/job:7/step/cpu.max", "max 100000\n");
    scratch_write(*state, "cg/slurm/job:7/cpu.max", "800000 100000\n");
    scratch_write(*state, "cg/slurm/cpu.max", "125000 50000\n");
    scratch_write(*state, "cpu.max", "1000 100000\n");
    assert_true(rt_cgroup_cpu_quota(*state) == 2.5);
}

static void v2_in_a_namespace_reads_the_mount_point(void **state)
{
    join(*state, "0::/\n", V2_MOUNT);
    scratch_write(*state, "cg/cpu.max", "50000 100000\n");
    assert_true(rt_cgroup_cpu_quota(*state) == 0.5);
}

static void v1_in_a_container_has_only_its_subtree(void **state)
{
    join(*state, "5:cpuset:/other\n4:cpu,cpuacct:/docker/ab/inner\n0::/\n",
         V2_MOUNT "31 24 0:27 / /set rw - cgroup cgroup rw,cpuset\n"
                  "32 24 0:28 /docker/a /wrong rw - cgroup cgroup rw,cpu,cpuacct\n"
                  "33 24 0:28 /docker/ab /c\\040pu rw - cgroup cgroup rw,cpu,cpuacct\n");
    scratch_write(*state, "cg/cpu.max", "1000 100000\n");
    scratch_write(*state, "c pu/inner/cpu.cfs_quota_us", "-1\n");
    scratch_write(*state, "c pu/inner/cpu.cfs_period_us", "100000\n");
    scratch_write(*state, "c pu/cpu.cfs_quota_us", "300000\n");
    scratch_write(*state, "c pu/cpu.cfs_period_us", "100000\n");
    assert_true(rt_cgroup_cpu_quota(*state) == 3);
}

static void idle_page_cache_counts_as_free(void **state)
{
    join(*state, "0::/job\n", V2_MOUNT);
    scratch_write(*state, "cg/job/memory.max", "1000\n");
    scratch_write(*state, "cg/job/memory.current", "900\n");
    scratch_write(*state, "cg/job/memory.stat", "active_file 7\ninactive_file 500\n");
    assert_true(rt_cgroup_free_memory(*state) == 600);

    join(*state, "3:memory:/job\n", "31 24 0:27 / /v1 rw - cgroup cgroup rw,memory\n");
    scratch_write(*state, "v1/memory.limit_in_bytes", "9223372036854771712\n");
    scratch_write(*state, "v1/job/memory.limit_in_bytes", "2000\n");
    scratch_write(*state, "v1/job/memory.usage_in_bytes", "900\n");
    scratch_write(*state, "v1/job/memory.stat", "inactive_file 1\ntotal_inactive_file 100\n");
    assert_true(rt_cgroup_free_memory(*state) == 1200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(no_cgroups_set_no_limit),
        scratch_test(v2_takes_the_tightest_ancestor),
        scratch_test(v2_in_a_namespace_reads_the_mount_point),
        scratch_test(v1_in_a_container_has_only_its_subtree),
        scratch_test(idle_page_cache_counts_as_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
