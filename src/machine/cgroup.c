#include "machine/cgroup.h"

#include "machine/proc.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *root, *controller;
    bool v2;
    char path[PATH_MAX];   /* within the hierarchy */
    char folder[PATH_MAX]; /* where that is in the file system */
    size_t mount_length;   /* how much of folder is the mount point */
} group;

static bool lists(char *commas, const char *wanted)
{
    while (commas)
        if (strcmp(strsep(&commas, ",\n"), wanted) == 0)
            return true;
    return false;
}

/* A line is ID:CONTROLLERS:PATH. A v1 hierarchy that has the controller keeps it from v2. */
static bool take_membership(char *line, group *found)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line)
        return false;
    bool v2 = *controllers == '\0';
    if (!v2 && !lists(controllers, found->controller))
        return false;
    found->v2 = v2;
    snprintf(found->path, sizeof found->path, "%s", strsep(&line, "\n"));
    return !v2;
}

/* mountinfo writes a space or backslash in a path as three octal digits. */
static char *unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; to++) {
        bool escaped = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = (char)(escaped ? (from[1] - '0') * 64 + (from[2] - '0') * 8 + from[3] - '0' : *from);
        from += escaped ? 4 : 1;
    }
    *to = '\0';
    return text;
}

/* A line is ID PARENT DEVICE SUBTREE MOUNT-POINT ... - TYPE SOURCE OPTIONS. A container may have
 * only its own subtree mounted. */
static bool take_mount(char *line, group *found)
{
    const char *type = found->v2 ? " - cgroup2 " : " - cgroup ";
    if (!strstr(line, type) || (!found->v2 && !lists(strrchr(line, ' ') + 1, found->controller)))
        return false;
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&line, " ");
    char *subtree = strsep(&line, " "), *mount = strsep(&line, " ");
    if (!mount)
        return false;
    size_t shared = strcmp(unescape(subtree), "/") == 0 ? 0 : strlen(subtree);
    if (strncmp(found->path, subtree, shared) != 0 || !strchr("/", found->path[shared]))
        return false;
    found->mount_length = strlen(found->root) + strlen(unescape(mount));
    return snprintf(found->folder, sizeof found->folder, "%s%s%s", found->root, mount,
                    found->path + shared) < (int)sizeof found->folder;
}

typedef bool line_fn(char *line, group *found);

/* Stops at the first line that `take` accepts. */
static bool scan(const char *name, line_fn *take, group *found)
{
    FILE *file = rt_proc_open(found->root, name);
    if (!file)
        return false;
    char *line = NULL;
    size_t size = 0;
    bool taken = false;
    while (!taken && getline(&line, &size, file) > 0)
        taken = take(line, found);
    free(line);
    fclose(file);
    return taken;
}

/* limit gives NaN for a group that sets none, which fmin passes over. */
static double tightest(const char *root, const char *controller, double limit(const group *))
{
    group at = {.root = root, .controller = controller};
    scan("proc/self/cgroup", take_membership, &at);
    if (!*at.path || !scan("proc/self/mountinfo", take_mount, &at))
        return INFINITY;
    for (double least = INFINITY;;) {
        least = fmin(least, limit(&at));
        char *slash = strrchr(at.folder + at.mount_length, '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

static double cpu_quota(const group *at)
{
    const char *folder = at->folder;
    if (at->v2)
        return rt_proc_number(folder, "cpu.max", "", 0) / rt_proc_number(folder, "cpu.max", "", 1);
    return rt_proc_number(folder, "cpu.cfs_quota_us", "", 0) /
           rt_proc_number(folder, "cpu.cfs_period_us", "", 0);
}

static double free_memory(const group *at)
{
    const char *folder = at->folder;
    double limit = rt_proc_number(folder, at->v2 ? "memory.max" : "memory.limit_in_bytes", "", 0);
    if (!(limit < 0x1p62)) /* v1 writes "none" as nearly 2^63 */
        return NAN;
    double used =
        rt_proc_number(folder, at->v2 ? "memory.current" : "memory.usage_in_bytes", "", 0);
    double idle = rt_proc_number(folder, "memory.stat",
                                 at->v2 ? "inactive_file " : "total_inactive_file ", 0);
    return fmax(0, limit - fmax(0, used - fmax(0, idle)));
}

double rt_cgroup_cpu_quota(const char *root)
{
    return tightest(root, "cpu", cpu_quota);
}

double rt_cgroup_free_memory(const char *root)
{
    return tightest(root, "memory", free_memory);
}
