/* One space of accurate configs, real or simulated, for bench/regret.py to run its tuners in.
 *
 *     arena real OP DTYPE SHAPE TOLERANCE        arena simulated SEED quiet|hog
 *
 * It prints the configs, the default first, and then answers each line of its input:
 *     run INDEX CALLS      the mean nanoseconds of that many calls, after a warm-up that is free
 *     tune SECONDS SEED    redtune's pick in that time (0: its usual), and the seconds it took
 *     true INDEX           a simulated config's true nanoseconds */
#include "simulation.h"

#include "tune/confirm.h"
#include "tune/plan.h"
#include "tune/search.h"
#include "tune/space.h"
#include "tune/team.h"
#include "tune/timer.h"

#include <stdio.h>
#include <stdlib.h>

#define SIMULATED_SECONDS 0.45 /* what a real problem in cache gets */

static struct {
    rt_contest *contest;
    double usual_seconds;
    simulation machine;

    rt_contest real;
    rt_status status;
    rt_subject subject;
    rt_timer timer;
    double *expected_ns;
} arena;

static void keep_admitted(rt_contest *contest, double *expected_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < contest->count; i++) {
        if (rt_trial_is_open(&contest->trials[i])) {
            expected_ns[kept] = expected_ns[i];
            contest->trials[kept++] = contest->trials[i];
        }
    }
    contest->count = kept;
}

static bool open_real(char **words, rt_error *error)
{
    rt_task task;
    rt_tune_options options = rt_tune_defaults();
    options.tolerance = strtod(words[3], NULL);
    if (!rt_task_parse(words[0], words[1], words[2], NULL, &task, error))
        return false;
    rt_plan plan = rt_plan_task(&task, &options);
    rt_contest *contest = arena.contest = &arena.real;
    contest->read_threads = rt_thread_cap(&options);
    arena.usual_seconds = plan.timing_seconds;
    arena.subject.status = &arena.status;
    if (rt_space_build(&task, NULL, &options, contest))
        arena.expected_ns = calloc(contest->count, sizeof *arena.expected_ns);
    if (!arena.expected_ns)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    rt_examiner examiner = {&arena.subject,    task.problem, plan.probe,
                            options.tolerance, options.seed, contest->read_threads};
    if (!rt_check_accuracy(&examiner, contest, contest->count, 0, arena.expected_ns, error))
        return false;
    keep_admitted(contest, arena.expected_ns);
    return rt_timer_open(&arena.timer, &arena.subject, contest, &task.problem, 1, arena.expected_ns,
                         error);
}

static void open_simulated(char **words)
{
    simulation_start(&arena.machine, strtoull(words[0], NULL, 10), strcmp(words[1], "hog") == 0);
    simulation_add_large_space(&arena.machine);
    arena.contest = &arena.machine.contest;
    arena.usual_seconds = SIMULATED_SECONDS;
}

static double run(size_t trial, size_t calls)
{
    if (arena.contest != &arena.real)
        return simulation_run(&arena.machine, trial, calls).ns;
    /* This also lets the driver fall asleep. */
    rt_team_spread(arena.real.trials[trial].config.threads);
    for (double ns = 0; ns < 200e3;)
        ns += rt_subject_run(&arena.subject, &arena.real.trials[trial], &arena.timer.operands, 1);
    return rt_subject_run(&arena.subject, &arena.real.trials[trial], &arena.timer.operands, calls) /
           (double)calls;
}

static void tune(double seconds, uint64_t seed)
{
    rt_contest *contest = arena.contest;
    for (size_t i = 0; i < contest->count; i++)
        rt_trial_reopen(&contest->trials[i]);
    seconds = seconds > 0 ? seconds : arena.usual_seconds;
    if (contest == &arena.real) {
        rt_timer_reset(&arena.timer, arena.expected_ns);
        rt_timer_pace(&arena.timer, seconds);
    }
    contest->random = seed;
    double start = rt_contest_now(contest);
    double deadline = start + seconds;
    size_t pick;
    rt_figures figures;
    if (!rt_search(contest, false, deadline, &pick) ||
        !rt_decide(contest, pick, deadline, &figures))
        exit(1);
    printf("%zu %g\n", figures.trial, rt_contest_now(contest) - start);
}

static bool obey(const char *line)
{
    const char *space = strchr(line, ' ');
    if (!space)
        return false;
    char *rest;
    double first = strtod(space, &rest);
    size_t second = strtoull(rest, NULL, 10);
    bool is_index = first >= 0 && first < (double)arena.contest->count;
    if (strncmp(line, "tune ", 5) == 0)
        tune(first, second);
    else if (is_index && strncmp(line, "run ", 4) == 0)
        printf("%.9g\n", run((size_t)first, second));
    else if (is_index && strncmp(line, "true ", 5) == 0 && arena.contest != &arena.real)
        printf("%.9g\n", arena.machine.true_ns[(size_t)first]);
    else
        return false;
    return true;
}

int main(int count, char **words)
{
    rt_error error = {.message = "see bench/arena.c for the arguments"};
    if (count == 4 && strcmp(words[1], "simulated") == 0) {
        open_simulated(words + 2);
    } else if (count != 6 || strcmp(words[1], "real") != 0 || !open_real(words + 2, &error)) {
        fprintf(stderr, "arena: %s\n", error.message);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    char text[RT_CONFIG_TEXT_SIZE];
    for (size_t i = 0; i < arena.contest->count; i++)
        printf("%s ", rt_config_format(&arena.contest->trials[i].config, text));
    puts("");
    while (fgets(text, sizeof text, stdin)) {
        if (!obey(text))
            return 2;
    }
    return 0;
}
