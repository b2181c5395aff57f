#include "tune/plan.h"

#include "machine/machine.h"
#include "tune/data.h"
#include "tune/operands.h"
#include "tune/reference.h"

#include <math.h>
#include <string.h>

enum {
    USUAL_PROBE = 1 << 18, /* elements */
    LEAST_PROBE = 1 << 12,
    PROBE_COLUMNS = 64,
    WORKER_BYTES = 16 << 20,
};

/* Rough costs in seconds, which only size things. */
#define CHECK_AN_ELEMENT (RT_DATA_COUNT * 40e-9) /* data, reference and every config */
#define FILL_A_BYTE 1e-9                         /* on one thread, with its page faults */
#define READ_A_BYTE 1e-10
#define TIMING_IN_CACHE 0.45

bool rt_task_is_plugin(const rt_task *task)
{
    return strcmp(task->kernel, rt_ops[task->problem.op].name) != 0;
}

int rt_thread_cap(const rt_tune_options *options)
{
    int usable = rt_machine_local()->usable_cpus;
    return options->max_threads > 0 && options->max_threads < usable ? options->max_threads
                                                                     : usable;
}

size_t rt_level_bytes(int level, int threads)
{
    const rt_machine *machine = rt_machine_local();
    rt_cache cache = rt_machine_cache(machine, level < RT_LEVEL_L3 ? level : RT_LEVEL_L3);
    /* A virtual machine may be shown only a slice of the cache that it uses. */
    if (level == RT_LEVEL_MEMORY)
        return rt_min(rt_max(4 * cache.usable_bytes, 64 << 20), machine->memory_bytes / 8);
    return rt_min(cache.bytes * (size_t)threads, cache.usable_bytes);
}

int rt_task_level(const rt_task *task, const rt_tune_options *options, int threads)
{
    int level = options->cache == RT_CACHE_COLD ? RT_LEVEL_MEMORY : RT_LEVEL_L1;
    while (level < RT_LEVEL_MEMORY &&
           rt_input_bytes(&task->problem) > rt_level_bytes(level, threads))
        level++;
    return level;
}

static size_t fit(size_t extent, size_t room, size_t least)
{
    return rt_min(extent, rt_max(room, least));
}

/* Error grows with the reduced length, so that is cut last. */
static rt_shape cut_down(rt_shape shape, size_t elements)
{
    shape.outer = fit(shape.outer, elements / (shape.length * shape.inner), 1);
    shape.inner = fit(shape.inner, elements / shape.length, PROBE_COLUMNS);
    shape.length = fit(shape.length, elements / shape.inner, 2);
    return shape;
}

static rt_problem choose_probe(const rt_task *task, double seconds)
{
    rt_problem probe = task->problem;
    size_t elements = USUAL_PROBE;
    /* A built-in's rounding bound covers any length; a plug-in has only what is measured. */
    if (rt_task_is_plugin(task)) {
        rt_shape runs = rt_reduced_runs(&probe);
        elements = rt_max(elements, runs.length * rt_min(runs.inner, PROBE_COLUMNS));
    }
    elements = fit(elements, (size_t)(seconds / CHECK_AN_ELEMENT), LEAST_PROBE);
    probe.shape = cut_down(probe.shape, elements);
    return probe;
}

static size_t memory_bytes(const rt_task *task, const rt_plan *plan)
{
    size_t checking = rt_operands_bytes(&plan->probe, 1) + rt_reference_bytes(&plan->probe);
    size_t timing = rt_operands_bytes(&task->problem, plan->copies);
    if (rt_task_is_plugin(task))
        timing += rt_reference_bytes(&task->problem);
    return WORKER_BYTES + rt_max(checking, timing);
}

rt_plan rt_plan_task(const rt_task *task, const rt_tune_options *options)
{
    const rt_problem *problem = &task->problem;
    int threads = rt_thread_cap(options);
    double budget = options->budget_seconds, bytes = (double)rt_input_bytes(problem);
    rt_plan plan = {.probe = choose_probe(task, budget > 0 ? budget / 5 : RT_MOST_AUTOMATIC),
                    .copies = 1};
    if (options->cache == RT_CACHE_COLD)
        plan.copies = rt_ceil_div(rt_level_bytes(RT_LEVEL_MEMORY, threads),
                                  rt_operands_stride(rt_input_bytes(problem)));
    plan.memory_bytes = memory_bytes(task, &plan);

    /* Memory's bandwidth grows more slowly than the number of cores. */
    double call = bytes * READ_A_BYTE * (3 + rt_ops[problem->op].cost) / 4 / sqrt(threads);
    double filling = bytes * (double)plan.copies * FILL_A_BYTE / sqrt(threads);
    double checking = (double)rt_shape_elements(&plan.probe.shape) * CHECK_AN_ELEMENT;
    bool in_cache = bytes <= (double)rt_level_bytes(RT_LEVEL_L3, threads);
    plan.least_seconds = bytes * FILL_A_BYTE / sqrt(threads) + 10 * call;
    plan.may_grow = !in_cache || rt_task_is_plugin(task);
    plan.timing_seconds = TIMING_IN_CACHE;
    if (!in_cache)
        plan.timing_seconds += fmax(fmin(120 * call, RT_MOST_AUTOMATIC), 30 * call);
    if (options->exhaustive && task->kind == RT_TASK_TUNE)
        plan.timing_seconds *= 4 + log2(threads);
    plan.accuracy_seconds = 2 + 4 * checking;
    plan.expected_seconds = checking + filling + plan.timing_seconds;
    if (budget > 0) {
        plan.accuracy_seconds = budget / 2;
        /* A bench task keeps some for a second look. */
        plan.timing_seconds = task->kind == RT_TASK_BENCH ? budget / 2 : budget;
        plan.expected_seconds = fmin(budget, 4 * plan.expected_seconds);
    }
    return plan;
}

size_t rt_task_memory(const rt_task *task, const rt_tune_options *options)
{
    return rt_plan_task(task, options).memory_bytes;
}

double rt_task_seconds(const rt_task *task, const rt_tune_options *options)
{
    return rt_plan_task(task, options).expected_seconds;
}
