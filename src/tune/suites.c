/* Ready-made lists of problems. Their sizes come from the caches, so like hosts get like lists. */
#include "machine/machine.h"
#include "tune/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

const char *const rt_suite_names[] = {"quick", "full", NULL};

typedef enum { ONE_ROW, FEW_ROWS, SHORT_ROWS, WIDE_INNER, NARROW_INNER, LAYOUT_COUNT } layout;

static const struct {
    rt_op op;
    layout layout;
    int level;
} quick[] = {
    {RT_OP_VAR_MEAN, ONE_ROW, RT_LEVEL_L1},    {RT_OP_VAR_MEAN, ONE_ROW, RT_LEVEL_L2},
    {RT_OP_VAR_MEAN, ONE_ROW, RT_LEVEL_L3},    {RT_OP_VAR_MEAN, FEW_ROWS, RT_LEVEL_MEMORY},
    {RT_OP_VAR_MEAN, SHORT_ROWS, RT_LEVEL_L2}, {RT_OP_VAR_MEAN, WIDE_INNER, RT_LEVEL_L3},
    {RT_OP_SUM, ONE_ROW, RT_LEVEL_L1},         {RT_OP_SUM, ONE_ROW, RT_LEVEL_L2},
    {RT_OP_SUM, ONE_ROW, RT_LEVEL_L3},         {RT_OP_SUM, FEW_ROWS, RT_LEVEL_MEMORY},
    {RT_OP_SUM, NARROW_INNER, RT_LEVEL_L3},    {RT_OP_NORM2, FEW_ROWS, RT_LEVEL_L2},
    {RT_OP_MAX, FEW_ROWS, RT_LEVEL_L3},        {RT_OP_ARGMAX, ONE_ROW, RT_LEVEL_L2},
    {RT_OP_LOGSUMEXP, FEW_ROWS, RT_LEVEL_L2},  {RT_OP_GROUP_NORM, FEW_ROWS, RT_LEVEL_L3},
};

static const int full_levels[] = {RT_LEVEL_L2, RT_LEVEL_MEMORY};

/* Half of one core's L1 or L2, half of the last level, or several times that level. */
static size_t suite_bytes(int level)
{
    size_t bytes = rt_level_bytes(level, level < RT_LEVEL_L3 ? 1 : rt_machine_local()->usable_cpus);
    size_t power = 4096;
    while (2 * power <= (level == RT_LEVEL_MEMORY ? bytes + bytes / 2 : bytes / 2))
        power *= 2;
    /* Where the L2 is the last level, the two must still differ. */
    return level == RT_LEVEL_L3 ? rt_max(power, 2 * suite_bytes(RT_LEVEL_L2)) : power;
}

static rt_task make_task(rt_op op, redtune_dtype dtype, layout kind, int level)
{
    size_t elements = suite_bytes(level) / rt_dtypes[dtype].size;
    const rt_shape shapes[LAYOUT_COUNT] = {[ONE_ROW] = {1, elements, 1},
                                           [FEW_ROWS] = {32, elements / 32, 1},
                                           [SHORT_ROWS] = {elements / 32, 32, 1},
                                           [WIDE_INNER] = {1, elements / 256, 256},
                                           [NARROW_INNER] = {1, elements / 4, 4}};
    rt_task task = {.kind = RT_TASK_TUNE, .problem = {op, dtype, shapes[kind]}};
    snprintf(task.kernel, sizeof task.kernel, "%s", rt_ops[op].name);
    return task;
}

/* Every op and dtype, in every layout, in cache and in memory. */
static rt_task full_task(size_t index)
{
    int level = full_levels[index % RT_COUNT(full_levels)];
    index /= RT_COUNT(full_levels);
    layout kind = (layout)(index % LAYOUT_COUNT);
    index /= LAYOUT_COUNT;
    return make_task((rt_op)(index % RT_OP_COUNT), (redtune_dtype)(index / RT_OP_COUNT), kind,
                     level);
}

bool rt_suite_tasks(const char *name, rt_task **tasks, size_t *count, rt_error *error)
{
    bool is_quick = strcasecmp(name, "quick") == 0;
    if (!is_quick && strcasecmp(name, "full") != 0)
        return rt_fail(error, RT_ERROR_INVALID, "unknown suite '%.64s'; choose from quick, full",
                       name);
    *count = is_quick ? RT_COUNT(quick)
                      : RT_COUNT(full_levels) * LAYOUT_COUNT * RT_OP_COUNT * RT_DTYPE_COUNT;
    *tasks = calloc(*count, sizeof **tasks);
    if (!*tasks)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < *count; i++)
        (*tasks)[i] = is_quick
                          ? make_task(quick[i].op, REDTUNE_F32, quick[i].layout, quick[i].level)
                          : full_task(i);
    return true;
}
