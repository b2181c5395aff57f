#include "server/plan.h"

#include "runtime/problem.h"
#include "server/execute.h"
#include "server/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_bench(const rt_plan *plan)
{
    return strcmp(plan->run.kind, "bench") == 0;
}

static bool add(rt_exchange *x, rt_plan *plan, rt_subject subject, rt_named_config config)
{
    if (plan->count == plan->capacity) {
        size_t capacity = rt_max(16, 2 * plan->capacity);
        rt_planned *problems = reallocarray(plan->problems, capacity, sizeof *problems);
        if (!problems)
            return rt_refuse(x, RT_ERROR_MEMORY, NULL, "out of memory");
        plan->problems = problems;
        plan->capacity = capacity;
    }
    plan->problems[plan->count] = (rt_planned){subject, config, plan->count, 0};
    plan->count++;
    return true;
}

static bool refuse_problem(rt_exchange *x, size_t index, const char *part, const rt_error *error)
{
    char field[RT_FIELD_SIZE];
    snprintf(field, sizeof field, "problems[%zu].%s", index, part);
    return rt_refuse_with(x, field, error);
}

/* Options */

/* The tuner says what is wrong but not where, so it is shown one field at a time. */
static bool read_options(rt_exchange *x, rt_tune_options *options)
{
    rt_error error;
    *options = rt_options_from_json(x->body);
    if (rt_tune_options_check(options, &error))
        return true;
    RT_EACH (member, x->body) {
        cJSON alone = *member;
        alone.next = NULL;
        rt_tune_options part =
            rt_options_from_json(&(cJSON){.type = cJSON_Object, .child = &alone});
        if (!rt_tune_options_check(&part, &error))
            return rt_refuse_with(x, member->string, &error);
    }
    rt_tune_options_check(options, &error);
    return rt_refuse_with(x, "threads", &error); /* the one that depends on another field */
}

/* Where the problems come from */

static bool add_listed(rt_exchange *x, rt_plan *plan, const cJSON *item)
{
    const char *op = rt_member_string(item, "op", ""),
               *shape = rt_member_string(item, "shape", NULL);
    const char *dtype = rt_member_string(item, "dtype", NULL);
    char length[32];
    if (!shape) {
        snprintf(length, sizeof length, "%" PRId64, rt_member_int(item, "shape", 0));
        shape = length;
    }
    rt_task task;
    rt_error error;
    if (dtype && !rt_dtype_parse(dtype, &task.problem.dtype, &error))
        return refuse_problem(x, plan->count, "dtype", &error);
    if (!rt_shape_parse(shape, &task.problem.shape, &error))
        return refuse_problem(x, plan->count, "shape", &error);
    if (!rt_task_parse(op, dtype, shape, &x->api->plugins, &task, &error))
        return refuse_problem(x, plan->count, "op", &error);
    const cJSON *given = rt_member(item, "config");
    if (given && !is_bench(plan))
        return refuse_problem(x, plan->count, "config",
                              &(rt_error){RT_ERROR_INVALID, "only a bench run takes a config"});
    return add(x, plan, rt_subject_of(&task), rt_config_from_json(given));
}

static void add_suite(rt_exchange *x, rt_plan *plan, const char *name)
{
    rt_task *tasks;
    size_t count;
    rt_error error;
    if (!rt_suite_tasks(name, &tasks, &count, &error)) {
        rt_refuse_with(x, "suite", &error);
        return;
    }
    RT_SET_TEXT(plan->run.suite, name);
    for (size_t i = 0; i < count; i++)
        add(x, plan, rt_subject_of(&tasks[i]), (rt_named_config){0});
    free(tasks);
}

/* Prepares a problem as the queue will, to learn whether it can run and for how long. */
static bool admit(rt_exchange *x, const rt_plan *plan, const rt_tune_options *options,
                  rt_planned *problem, rt_error *error)
{
    rt_task task;
    if (!rt_task_of(x->api, x->db, &plan->run, &problem->subject, &problem->config, &task, error) ||
        !rt_service_admits(x->api, &task, options, error))
        return false;
    problem->expected_seconds = rt_task_seconds(&task, options);
    return true;
}

static bool next_stored(const rt_plan *plan, rt_cursor *rows, rt_subject *subject)
{
    if (!is_bench(plan))
        return rt_subjects_next(rows, subject);
    rt_result_record result;
    if (!rt_results_next(rows, &result))
        return false;
    *subject = result.subject;
    return true;
}

/* Nobody named these problems, so one that cannot run here is left out and not refused. */
static void add_stored(rt_exchange *x, rt_plan *plan, const rt_tune_options *options)
{
    const char *machine = x->api->local.fingerprint;
    const rt_conditions *conditions = &plan->run.options.conditions;
    rt_cursor rows = is_bench(plan)
                         ? rt_results_exported(x->db, &(rt_selection){.machine = machine},
                                               conditions, &(rt_subject){0})
                         : rt_subjects_stale(x->db, machine, conditions);
    size_t left_out = 0;
    rt_error cause = {0};
    for (rt_subject subject; !rt_refused(x) && next_stored(plan, &rows, &subject);) {
        if (plan->count == RT_MAX_RUN_PROBLEMS) {
            snprintf(plan->run.message, RT_MESSAGE_SIZE,
                     "only the first %d problems were taken, the limit for one run",
                     RT_MAX_RUN_PROBLEMS);
            return;
        }
        if (add(x, plan, subject, (rt_named_config){0}) &&
            !admit(x, plan, options, &plan->problems[plan->count - 1], &cause)) {
            plan->count--;
            left_out++;
        }
    }
    if (left_out)
        snprintf(plan->run.message, RT_MESSAGE_SIZE, "%zu that cannot run here left out: %.400s",
                 left_out, cause.message);
    else if (!plan->count)
        RT_SET_TEXT(plan->run.message,
                    is_bench(plan)
                        ? "this machine has no stored results under this tolerance, cache mode and "
                          "thread cap; `redtune machines` shows how others differ"
                        : "nothing is stale under this tolerance, cache mode and thread cap");
}

static void skip_tuned(rt_exchange *x, rt_plan *plan)
{
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        rt_result_record result;
        if (!rt_result_current(x->db, x->api->local.fingerprint, &plan->problems[i].subject,
                               &plan->run.options.conditions, &result) ||
            rt_service_plugin_differs(x->api, &result))
            plan->problems[kept++] = plan->problems[i];
    }
    if (kept < plan->count)
        snprintf(plan->run.message, RT_MESSAGE_SIZE, "%zu already tuned", plan->count - kept);
    plan->count = kept;
}

/* Finds the field to blame. */
static void refuse_unfit(rt_exchange *x, const rt_plan *plan, const rt_tune_options *options,
                         rt_planned *problem, const rt_error *error)
{
    rt_tune_options unhurried = *options;
    unhurried.budget_seconds = 0;
    rt_error ignored;
    if (error->kind == RT_ERROR_CONFLICT)
        rt_refuse_with(x, NULL, error);
    else if (admit(x, plan, &unhurried, problem, &ignored))
        rt_refuse_with(x, "budget_seconds", error);
    else if (error->kind == RT_ERROR_INVALID && !is_bench(plan))
        rt_refuse_with(x, "chunks", error);
    else if (plan->run.suite[0])
        rt_refuse_with(x, "suite", error);
    else
        refuse_problem(x, problem->index, error->kind == RT_ERROR_INVALID ? "config" : "shape",
                       error);
}

static void add_named(rt_exchange *x, rt_plan *plan, const rt_tune_options *options)
{
    const char *suite = rt_member_string(x->body, "suite", NULL);
    if (suite)
        add_suite(x, plan, suite);
    RT_EACH (item, rt_member(x->body, "problems"))
        if (!add_listed(x, plan, item))
            return;
    if (rt_refused(x))
        return;
    rt_plan_take_shard(x, plan);
    if (rt_member_flag(x->body, "skip_tuned"))
        skip_tuned(x, plan);
    if (plan->count > RT_MAX_RUN_PROBLEMS)
        rt_refuse(x, RT_ERROR_TOO_LARGE, "problems",
                  "%zu problems are past the limit of %d for one run; split them with shard",
                  plan->count, RT_MAX_RUN_PROBLEMS);
    for (size_t i = 0; i < plan->count && !rt_refused(x); i++) {
        rt_error error;
        if (!admit(x, plan, options, &plan->problems[i], &error))
            refuse_unfit(x, plan, options, &plan->problems[i], &error);
    }
}

bool rt_plan_run(rt_exchange *x, rt_plan *plan)
{
    const cJSON *body = x->body;
    RT_SET_TEXT(plan->run.kind, rt_member_string(body, "kind", "tune"));
    int named = (rt_member(body, "problems") != NULL) + (rt_member(body, "suite") != NULL);
    bool stale = rt_member_flag(body, "stale");
    if (is_bench(plan) && (stale || rt_member_flag(body, "skip_tuned")))
        return rt_refuse(x, RT_ERROR_INVALID, "kind", "a bench run takes no stale or skip_tuned");
    if (named + stale > 1 || (named + stale == 0 && !is_bench(plan)))
        return rt_refuse(x, RT_ERROR_INVALID, "problems",
                         "give exactly one of problems, suite and stale");
    if (!named && rt_member(body, "shard"))
        return rt_refuse(x, RT_ERROR_INVALID, "shard",
                         "a shard needs problems or a suite: what is stored differs between nodes");
    rt_tune_options options;
    if (!read_options(x, &options) || !rt_reading(x))
        return false;
    plan->run.options = rt_options_to_stored(&options);
    if (named)
        add_named(x, plan, &options);
    else
        add_stored(x, plan, &options);
    return rt_conclude(x);
}
