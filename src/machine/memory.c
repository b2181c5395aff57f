#include "machine/cgroup.h"
#include "machine/machine.h"
#include "machine/proc.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

/* What the limit leaves, given the line of /proc/self/status that counts against it. */
static double left_under(int resource, const char *label)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    double used = 1024 * fmax(0, rt_proc_number("/proc/self", "status", label, 0));
    return fmax(0, (double)limit.rlim_cur - used);
}

uint64_t rt_available_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, 1024 * rt_proc_number("/proc", "meminfo", "MemAvailable:", 0));
    bytes = fmin(bytes, rt_cgroup_free_memory(""));
    bytes = fmin(bytes, left_under(RLIMIT_AS, "VmSize:"));
    return (uint64_t)fmin(bytes, left_under(RLIMIT_DATA, "VmData:"));
}
