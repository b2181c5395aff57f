/* The tuner through its interface, with real kernels in real workers. This program is its own
 * worker. */
#include "unit.h"

#include "kernels/reduce.h"
#include "scratch.h"
#include "tune/faults.h"
#include "tune/plan.h"
#include "tune/space.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    size_t outcomes, trial_count, bandwidth_count;
    bool has_result, cancel_on_waiting;
    rt_result result;
    rt_trial trials[1024];
    char message[512];
    rt_bandwidth bandwidth[256];
    double fraction;
    atomic_bool cancel;
} seen;

static void on_progress(void *context, const rt_progress *progress)
{
    (void)context;
    assert_true(progress->fraction >= seen.fraction && progress->fraction < 1);
    assert_true(progress->eta_seconds > 0);
    seen.fraction = progress->fraction;
    if (seen.cancel_on_waiting && progress->phase == RT_PHASE_WAITING)
        seen.cancel = true;
}

static bool on_bandwidth(void *context, const rt_bandwidth *rows, size_t count, rt_error *error)
{
    (void)context, (void)error;
    memcpy(seen.bandwidth + seen.bandwidth_count, rows, count * sizeof *rows);
    seen.bandwidth_count += count;
    return true;
}

static bool on_outcome(void *context, size_t task, const rt_outcome *outcome, rt_error *error)
{
    (void)context, (void)error;
    assert_int_equal(task, seen.outcomes++);
    seen.has_result = outcome->result != NULL;
    if (outcome->result)
        seen.result = *outcome->result;
    seen.trial_count = rt_min(outcome->trial_count, RT_COUNT(seen.trials));
    for (size_t i = 0; i < seen.trial_count; i++)
        seen.trials[i] = outcome->trials[i];
    snprintf(seen.message, sizeof seen.message, "%s", outcome->message);
    return true;
}

static rt_task task_of(const char *op, const char *dtype, const char *shape)
{
    rt_task task;
    rt_error error;
    assert_true(rt_task_parse(op, dtype, shape, NULL, &task, &error));
    return task;
}

/* On one thread, which a loaded machine disturbs least. */
static rt_tune_job job_of(const rt_task *tasks, size_t count)
{
    memset(&seen, 0, sizeof seen);
    rt_tune_job job = {.tasks = tasks,
                       .task_count = count,
                       .options = rt_tune_defaults(),
                       .cancel = &seen.cancel,
                       .on_progress = on_progress,
                       .on_outcome = on_outcome};
    job.options.max_threads = 1;
    return job;
}

static void run(const rt_tune_job *job)
{
    rt_error error;
    if (rt_tune_run(job, &error) != RT_TUNE_DONE)
        fail_msg("%s", error.message);
    assert_int_equal(seen.outcomes, job->task_count);
}

static void only_configs_within_the_tolerance_and_the_bound_are_timed(void **state)
{
    (void)state;
    rt_task task = task_of("var_mean", "f32", "20000");
    rt_tune_job job = job_of(&task, 1);
    run(&job);
    size_t winners = 0, by_error = 0, by_bound = 0;
    for (size_t i = 0; i < seen.trial_count; i++) {
        const rt_trial *trial = &seen.trials[i];
        rt_config config = {trial->config.chunk, 1, rt_variant_find(trial->config.variant)};
        bool over = trial->error > 8, unsafe = rt_rounding_bound(&task.problem, &config) > 8;
        assert_int_equal(trial->verdict == RT_VERDICT_INACCURATE, over || unsafe);
        assert_true(trial->reason[0] && trial->config.threads == 1);
        assert_true(!(over || unsafe) || trial->sample_count == 0);
        by_error += over;
        by_bound += unsafe && !over;
        if (trial->verdict == RT_VERDICT_WINNER) {
            winners++;
            assert_true(rt_config_equal(&trial->config, &seen.result.config));
            assert_true(trial->time_ns == seen.result.time_ns.value);
        }
    }
    assert_true(winners == 1 && by_error > 0 && by_bound > 0);
    assert_true(seen.result.speedup.low >= 1 && seen.result.error <= 8 && seen.result.share > 0);
}

static void every_op_and_type_gets_a_result(void **state)
{
    (void)state;
    const char *shapes[] = {"1", "3x1000", "2x50x7", "100x5"};
    for (int op = 0; op < RT_OP_COUNT; op++) {
        rt_task task = task_of(rt_ops[op].name, rt_dtypes[op % RT_DTYPE_COUNT].name,
                               shapes[(size_t)op / 2 % RT_COUNT(shapes)]);
        rt_tune_job job = job_of(&task, 1);
        job.options.budget_seconds = 0.02;
        job.options.max_threads = 0;
        run(&job);
        if (!seen.has_result || seen.message[0])
            fail_msg("%s: %s", task.kernel, seen.message);
        assert_true(seen.result.error <= 8 && seen.result.time_ns.low > 0);
    }
}

static void a_tolerance_out_of_reach_names_one_that_works(void **state)
{
    (void)state;
    rt_task task = task_of("sum", "f32", "5000");
    rt_tune_job job = job_of(&task, 1);
    job.options.tolerance = 0.01;
    run(&job);
    assert_false(seen.has_result);
    assert_contains(seen.message, "--tolerance ");
    double offered = strtod(strrchr(seen.message, ' '), NULL);

    job = job_of(&task, 1);
    job.options.tolerance = offered;
    run(&job);
    assert_true(seen.has_result && seen.result.error <= offered && offered < 1);
    assert_contains(seen.result.config.variant, "_wide");
    assert_contains(seen.message, "the default config is ruled out");
}

static void cold_input_lives_in_memory(void **state)
{
    (void)state;
    rt_task task = task_of("sum", "f32", "4096");
    rt_tune_job job = job_of(&task, 1);
    size_t warm_bytes = rt_task_memory(&task, &job.options);
    job.options.cache = RT_CACHE_COLD;
    job.options.budget_seconds = 0.2;
    run(&job);
    assert_int_equal(seen.result.level, RT_LEVEL_MEMORY);
    assert_true(rt_task_memory(&task, &job.options) - warm_bytes >
                2 * rt_level_bytes(RT_LEVEL_L3, 1));
}

static void bench_tells_a_regression(void **state)
{
    (void)state;
    const double stored_ns[] = {0, 1e9, 1};
    for (size_t i = 0; i < RT_COUNT(stored_ns); i++) {
        rt_task task = task_of("sum", "f32", "4096");
        task.kind = RT_TASK_BENCH;
        task.config = (rt_named_config){64, 1, "portable"};
        task.stored_ns.value = stored_ns[i];
        rt_tune_job job = job_of(&task, 1);
        run(&job);
        assert_true(rt_config_equal(&seen.result.config, &task.config));
        assert_int_equal(seen.result.regressed, stored_ns[i] == 1);
        assert_int_equal(isnan(seen.result.change.value) != 0, stored_ns[i] == 0);
    }
}

static void stored_levels_are_not_measured_again(void **state)
{
    (void)state;
    rt_task task = task_of("max", "f32", "100");
    rt_tune_job job = job_of(&task, 1);
    job.options.budget_seconds = 0.2;
    job.bandwidth = (rt_bandwidth[]){{.level = RT_LEVEL_L2}};
    job.bandwidth_count = 1;
    job.on_bandwidth = on_bandwidth;
    /* A level that was disturbed throughout is left out. */
    for (int tries = 0; tries < 20 && seen.bandwidth_count == 0; tries++) {
        seen.outcomes = 0;
        seen.fraction = 0;
        run(&job);
    }
    assert_true(seen.bandwidth_count > 0);
    for (size_t i = 0; i < seen.bandwidth_count; i++) {
        const rt_bandwidth *row = &seen.bandwidth[i];
        assert_true(row->level == RT_LEVEL_L1 || row->level == RT_LEVEL_L3);
        assert_true(row->gbps > 0 && row->bytes <= rt_level_bytes(row->level, row->threads));
    }
}

static void a_task_that_cannot_run_fails_alone(void **state)
{
    (void)state;
    rt_task tasks[] = {task_of("max", "f32", "10"), task_of("sum", "f64", "1000000x1000000x100")};
    rt_tune_job job = job_of(tasks, 2);
    run(&job);
    assert_false(seen.has_result);
    assert_contains(seen.message, "MiB of memory");
}

static void a_second_tuner_waits_and_can_be_cancelled(void **state)
{
    int holder = open(scratch_path(*state, "lock"), O_RDONLY | O_CREAT | O_CLOEXEC, 0444);
    assert_int_equal(flock(holder, LOCK_EX), 0);
    rt_task task = task_of("max", "f32", "10");
    rt_tune_job job = job_of(&task, 1);
    seen.cancel_on_waiting = true;
    rt_error error;
    assert_int_equal(rt_tune_run(&job, &error), RT_TUNE_CANCELLED);
    assert_int_equal(seen.outcomes, 0);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    close(holder);
}

static void the_lock_is_open_to_all_and_follows_no_link(void **state)
{
    rt_task task = task_of("max", "f32", "10");
    rt_tune_job job = job_of(&task, 1);
    const char *lock = scratch_path(*state, "lock");
    unlink(lock);
    mode_t mask = umask(077);
    run(&job);
    umask(mask);
    struct stat status;
    assert_true(stat(lock, &status) == 0 && (status.st_mode & 0777) == 0644);

    assert_true(unlink(lock) == 0 && symlink("elsewhere", lock) == 0);
    job = job_of(&task, 1);
    rt_error error;
    assert_int_equal(rt_tune_run(&job, &error), RT_TUNE_FAILED);
    assert_contains(error.message, "REDTUNE_LOCK");
    assert_true(stat(lock, &status) != 0 && unlink(lock) == 0);
}

static void bad_options_and_tasks_are_named(void **state)
{
    (void)state;
    const struct {
        rt_tune_options options;
        const char *message;
    } cases[] = {
        {{.tolerance = NAN}, "tolerance"},
        {{.tolerance = 8, .budget_seconds = -1}, "budget -1"},
        {{.tolerance = 8, .chunks = {0}, .chunk_count = 1}, "chunk 0"},
        {{.tolerance = 8, .threads = {100000}, .thread_count = 1}, "usable CPUs"},
    };
    rt_error error;
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        rt_tune_options options = cases[i].options;
        assert_false(rt_tune_options_check(&options, &error));
        assert_contains(error.message, cases[i].message);
    }
    rt_tune_options options = rt_tune_defaults();
    options.max_threads = 100000;
    assert_true(rt_tune_options_check(&options, &error) && options.max_threads == 0);

    rt_task task = task_of("sum", NULL, "16777216");
    assert_false(rt_task_check(&task, &options, NULL, 32 << 20, &error));
    assert_int_equal(error.kind, RT_ERROR_TOO_LARGE);
    options.budget_seconds = 1e-4;
    assert_false(rt_task_check(&task, &options, NULL, 0, &error));
    assert_contains(error.message, "too small");
    task.kind = RT_TASK_BENCH;
    task.config = (rt_named_config){64, 1, "welford"};
    assert_false(rt_task_check(&task, &options, NULL, 0, &error));
    assert_contains(error.message, "portable");
}

static void thread_counts_follow_the_topology(void **state)
{
    (void)state;
    rt_machine machine = {.packages = 2,
                          .numa_nodes = 8,
                          .cores = 56,
                          .usable_cores = 56,
                          .caches[2].count = 4,
                          .core_kinds[0].usable_cores = 56};
    const int expected[] = {1, 2, 3, 4, 6, 7, 8, 12, 14, 16, 24, 28, 32, 48, 56, 64, 96, 112};
    int counts[RT_MAX_LIST];
    assert_int_equal(rt_thread_counts(&machine, 112, counts), RT_COUNT(expected));
    assert_memory_equal(counts, expected, sizeof expected);
    assert_int_equal(rt_thread_counts(&machine, 5, counts), 5);
    assert_int_equal(counts[4], 5);
}

static bool is_ruled_out(const rt_faults *faults, size_t chunk, int threads)
{
    rt_trial trial = rt_trial_open((rt_named_config){chunk, threads, "plain"});
    rt_faults_apply(faults, &trial);
    return !rt_trial_is_open(&trial);
}

static void two_hangs_rule_out_what_they_have_in_common(void **state)
{
    (void)state;
    static rt_faults faults;
    rt_faults_add(&faults, &(rt_named_config){8, 2, "plain"}, false, "crashed");
    rt_faults_add(&faults, &(rt_named_config){8, 4, "plain"}, false, "crashed");
    assert_true(is_ruled_out(&faults, 8, 2) && !is_ruled_out(&faults, 8, 8));
    rt_faults_add(&faults, &(rt_named_config){16, 1, "plain"}, true, "hung");
    rt_faults_add(&faults, &(rt_named_config){16, 2, "plain"}, true, "hung");
    rt_faults_add(&faults, &(rt_named_config){32, 4, "plain"}, true, "hung");
    assert_true(is_ruled_out(&faults, 16, 8) && !is_ruled_out(&faults, 64, 4));
    rt_faults_add(&faults, &(rt_named_config){64, 4, "plain"}, true, "hung");
    assert_true(is_ruled_out(&faults, 128, 8) && !is_ruled_out(&faults, 128, 2));
    rt_faults_add(&faults, &(rt_named_config){128, 1, "plain"}, true, "hung");
    rt_faults_add(&faults, &(rt_named_config){256, 1, "plain"}, true, "hung");
    assert_true(rt_faults_are_too_many(&faults) && is_ruled_out(&faults, 512, 1));
}

static void suites_span_the_levels_without_repeats(void **state)
{
    (void)state;
    rt_tune_options options = rt_tune_defaults();
    for (const char *const *name = rt_suite_names; *name; name++) {
        rt_task *tasks;
        size_t count;
        rt_error error;
        assert_true(rt_suite_tasks(*name, &tasks, &count, &error));
        unsigned levels = 0;
        for (size_t i = 0; i < count; i++) {
            levels |= 1U << rt_task_level(&tasks[i], &options, 1);
            assert_true(rt_shape_elements(&tasks[i].problem.shape) > 0);
            for (size_t k = 0; k < i; k++)
                assert_memory_not_equal(&tasks[i].problem, &tasks[k].problem, sizeof(rt_problem));
        }
        assert_true(levels & 1U << RT_LEVEL_L2 && levels & 1U << RT_LEVEL_MEMORY);
        free(tasks);
    }
}

static int use_own_lock(void **state)
{
    scratch_setup(state);
    return setenv("REDTUNE_LOCK", scratch_path(*state, "lock"), 1);
}

int main(int count, char **words)
{
    if (count == 2 && strcmp(words[1], RT_WORKER_COMMAND) == 0)
        return rt_worker_main();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_configs_within_the_tolerance_and_the_bound_are_timed),
        cmocka_unit_test(every_op_and_type_gets_a_result),
        cmocka_unit_test(a_tolerance_out_of_reach_names_one_that_works),
        cmocka_unit_test(cold_input_lives_in_memory),
        cmocka_unit_test(bench_tells_a_regression),
        cmocka_unit_test(stored_levels_are_not_measured_again),
        cmocka_unit_test(a_task_that_cannot_run_fails_alone),
        cmocka_unit_test(a_second_tuner_waits_and_can_be_cancelled),
        cmocka_unit_test(the_lock_is_open_to_all_and_follows_no_link),
        cmocka_unit_test(bad_options_and_tasks_are_named),
        cmocka_unit_test(thread_counts_follow_the_topology),
        cmocka_unit_test(two_hangs_rule_out_what_they_have_in_common),
        cmocka_unit_test(suites_span_the_levels_without_repeats),
    };
    return cmocka_run_group_tests(tests, use_own_lock, scratch_teardown);
}
