/* Tasks from a user's words, and the checks that refuse one before it starts. */
#include "runtime/problem.h"
#include "tune/plan.h"
#include "tune/space.h"

#include <stdio.h>
#include <strings.h>

static bool fail_unknown(const char *kernel, const rt_plugins *plugins, rt_error *error)
{
    rt_op op;
    rt_op_parse(kernel, &op, error);
    for (size_t i = 0; plugins && i < plugins->count; i++)
        rt_error_append(error, ", %s", plugins->items[i].name);
    return false;
}

static bool parse_plugin(const char *kernel, bool dtype_given, const rt_plugins *plugins,
                         rt_task *task, rt_error *error)
{
    const rt_plugin *plugin = rt_plugins_find(plugins, kernel, task->problem.dtype), *other = NULL;
    for (int dtype = 0; dtype < RT_DTYPE_COUNT && !other; dtype++)
        other = rt_plugins_find(plugins, kernel, (redtune_dtype)dtype);
    if (!other)
        return fail_unknown(kernel, plugins, error);
    if (!plugin && dtype_given)
        return rt_fail(error, RT_ERROR_INVALID, "plug-in %s computes %s, not %s", other->name,
                       rt_dtypes[other->dtype].name, rt_dtypes[task->problem.dtype].name);
    plugin = plugin ? plugin : other;
    task->problem.op = plugin->op;
    task->problem.dtype = plugin->dtype;
    snprintf(task->kernel, sizeof task->kernel, "%s", plugin->name);
    return true;
}

bool rt_task_parse(const char *kernel, const char *dtype, const char *shape,
                   const rt_plugins *plugins, rt_task *task, rt_error *error)
{
    *task = (rt_task){.kind = RT_TASK_TUNE, .problem.dtype = REDTUNE_F32};
    if (dtype && !rt_dtype_parse(dtype, &task->problem.dtype, error))
        return false;
    rt_error not_an_op;
    if (rt_op_parse(kernel, &task->problem.op, &not_an_op))
        snprintf(task->kernel, sizeof task->kernel, "%s", rt_ops[task->problem.op].name);
    else if (!parse_plugin(kernel, dtype != NULL, plugins, task, error))
        return false;
    return rt_shape_parse(shape, &task->problem.shape, error);
}

static bool check_configs(const rt_task *task, const rt_tune_options *options,
                          const rt_plugin *plugin, rt_error *error)
{
    if (task->kind == RT_TASK_BENCH && task->config.threads != 0) {
        int usable = rt_machine_local()->usable_cpus;
        if (task->config.threads > usable)
            return rt_fail(error, RT_ERROR_INVALID, "%d threads are more than the %d usable CPUs",
                           task->config.threads, usable);
        return rt_space_offers(&task->problem, plugin, &task->config, error);
    }
    for (size_t i = 0; plugin && i < options->chunk_count; i++) {
        rt_named_config config = plugin->default_config;
        config.chunk = options->chunks[i];
        if (!rt_space_offers(&task->problem, plugin, &config, error))
            return false;
    }
    return true;
}

static bool check_size(const rt_task *task, const rt_tune_options *options, size_t memory_limit,
                       rt_error *error)
{
    char shape[RT_SHAPE_TEXT_SIZE];
    rt_shape_format(&task->problem.shape, shape);
    rt_plan plan = rt_plan_task(task, options);
    size_t needed = rt_ceil_div(plan.memory_bytes, 1 << 20), available = rt_available_memory();
    if (plan.memory_bytes > available)
        return rt_fail(error, RT_ERROR_TOO_LARGE,
                       "shape %s needs %zu MiB of memory, and only %zu MiB are available", shape,
                       needed, available >> 20);
    if (memory_limit > 0 && plan.memory_bytes > memory_limit)
        return rt_fail(error, RT_ERROR_TOO_LARGE,
                       "shape %s needs %zu MiB of memory, and the limit for a run is %zu MiB",
                       shape, needed, memory_limit >> 20);
    if (options->budget_seconds > 0 && options->budget_seconds < plan.least_seconds)
        return rt_fail(error, RT_ERROR_INVALID,
                       "a budget of %g s is too small for shape %s: filling it and timing the "
                       "default take about %.2g s",
                       options->budget_seconds, shape, 1.05 * plan.least_seconds);
    return true;
}

bool rt_task_check(const rt_task *task, const rt_tune_options *options, const rt_plugins *plugins,
                   size_t memory_limit, rt_error *error)
{
    if (!rt_machine_local()->is_thissystem)
        return rt_fail(error, RT_ERROR_CONFLICT,
                       "the topology is not this machine's, so nothing can be timed; unset "
                       "HWLOC_XMLFILE and HWLOC_SYNTHETIC");
    const rt_plugin *plugin = NULL;
    if (rt_task_is_plugin(task)) {
        plugin = rt_plugins_find(plugins, task->kernel, task->problem.dtype);
        if (!plugin || plugin->op != task->problem.op)
            return rt_fail(error, RT_ERROR_INVALID, "no plug-in %s for %s %s is loaded",
                           task->kernel, rt_ops[task->problem.op].name,
                           rt_dtypes[task->problem.dtype].name);
    }
    return check_configs(task, options, plugin, error) &&
           check_size(task, options, memory_limit, error);
}
