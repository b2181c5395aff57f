/* The limits that control groups, v1 or v2, put on this process. hwloc reads only their cpusets.
 * Each is the tightest over the process's group and its ancestors. `root` stands before every path:
 * it is "" except in tests. */
#ifndef RT_MACHINE_CGROUP_H
#define RT_MACHINE_CGROUP_H

/* In CPUs; infinity if there is none. */
double rt_cgroup_cpu_quota(const char *root);

/* Bytes left under the limit, with idle page cache counted as free; infinity if there is none. */
double rt_cgroup_free_memory(const char *root);

#endif
