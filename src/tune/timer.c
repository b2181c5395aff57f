#include "tune/timer.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "machine/machine.h"
#include "tune/team.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

/* A batch dwarfs the clock's cost, yet mostly fits between two interrupts or context switches. */
#define BATCH_NS 100e3
/* With little time, more and shorter batches tell more. */
#define LEAST_BATCH_NS 10e3
#define BATCHES_WANTED 1000
/* A call this long gains nothing from what an earlier one left in the caches. */
#define LONG_CALL_NS 3e6
/* A delay under this share of a sample does not disturb it. */
#define SLACK 0.03

struct rt_lane {
    double call_ns;    /* the latest guess */
    double fastest_ns; /* of the samples in which nothing seemed amiss; 0 before the first */
    double cost;       /* the seconds that a sample takes; 0 before the first */
    bool checked;
};

typedef struct {
    double cpu_ns;    /* of this thread; the kernel leaves out steal time and throttling */
    long preemptions; /* of all threads */
    long sleeps;      /* of this thread */
} usage;

static usage read_usage(void)
{
    struct rusage process, thread;
    struct timespec cpu;
    getrusage(RUSAGE_SELF, &process);
    getrusage(RUSAGE_THREAD, &thread);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return (usage){(double)cpu.tv_sec * 1e9 + (double)cpu.tv_nsec, process.ru_nivcsw,
                   thread.ru_nvcsw};
}

static double now(void *context)
{
    (void)context;
    return (double)rt_now_ns() * 1e-9;
}

static int threads_of(const rt_timer *timer, size_t index)
{
    const rt_contest *contest = timer->contest;
    return index < contest->count ? contest->trials[index].config.threads
                                  : (int)(index - contest->count);
}

static double run(rt_timer *timer, size_t index, size_t calls)
{
    if (index < timer->contest->count)
        return rt_subject_run(timer->subject, &timer->contest->trials[index], &timer->operands,
                              calls);
    return rt_subject_read(timer->subject, threads_of(timer, index), &timer->operands, calls);
}

static size_t calls_for(double ns, const struct rt_lane *lane)
{
    return (size_t)ceil(ns / fmax(lane->call_ns, 1));
}

/* Returns whether the team differs from the last batch's. */
static bool prepare_team(rt_timer *timer, size_t index)
{
    int threads = threads_of(timer, index), before = timer->threads;
    bool ours = index >= timer->contest->count || !timer->subject->has_own_threads;
    timer->threads = threads;
    /* Idle threads spin for a while, and must not do so on a core that is being timed. */
    if (!ours || (threads == 1 && before > rt_machine_local()->usable_cores))
        rt_parallel_rest();
    else
        rt_team_spread(threads);
    return threads != before;
}

/* Brings about the state of a program that makes this call again and again: its team running, and
 * each thread's share in that thread's cache. Returns false if the kernel refused. */
static bool warm_up(rt_timer *timer, size_t index)
{
    struct rt_lane *lane = &timer->lanes[index];
    bool new_team = prepare_team(timer, index);
    if (lane->call_ns > LONG_CALL_NS)
        return true;
    /* Data moves to other caches over a few calls. Doubling finds the batch's size however wrong
     * the first guess was. */
    bool thorough = new_team || lane->fastest_ns == 0;
    double spent = 0;
    for (size_t calls = 1; spent < timer->batch_ns / 4 || (thorough && calls <= 2); calls *= 2) {
        double ns = run(timer, index, calls);
        if (isnan(ns))
            return false;
        spent += ns;
        if (lane->fastest_ns == 0)
            lane->call_ns = ns / (double)calls;
        if (ns > LONG_CALL_NS)
            break;
    }
    return true;
}

static rt_sample take(rt_timer *timer, size_t index)
{
    struct rt_lane *lane = &timer->lanes[index];
    size_t calls = calls_for(timer->batch_ns, lane);
    usage before = read_usage();
    double ns = run(timer, index, calls);
    usage after = read_usage();
    rt_sample sample = {ns / (double)calls, false};
    /* A thread that sleeps by choice has lost nothing. Another thread's preemption shows only in
     * the count, so it is believed only if the sample is also slow. */
    bool lost = after.sleeps == before.sleeps && ns - (after.cpu_ns - before.cpu_ns) > SLACK * ns;
    bool slow = lane->fastest_ns == 0 ? ns < LONG_CALL_NS * 4
                                      : sample.ns > (1 + 3 * SLACK) * lane->fastest_ns;
    sample.disturbed = lost || (after.preemptions > before.preemptions && slow);
    if (!sample.disturbed && (lane->fastest_ns == 0 || sample.ns < lane->fastest_ns))
        lane->call_ns = lane->fastest_ns = sample.ns;
    return sample;
}

static bool answers_rightly(rt_timer *timer, size_t index)
{
    struct rt_lane *lane = &timer->lanes[index];
    if (!timer->examiner || index >= timer->contest->count || lane->checked)
        return true;
    lane->checked = true;
    rt_trial *trial = &timer->contest->trials[index];
    double error = rt_subject_check(timer->subject, trial, &timer->operands, &timer->reference,
                                    &lane->call_ns);
    return rt_judge_at_full_size(timer->examiner, trial, error);
}

static rt_sample measure(void *context, size_t index)
{
    rt_timer *timer = context;
    struct rt_lane *lane = &timer->lanes[index];
    if (!answers_rightly(timer, index))
        return (rt_sample){NAN, false};
    double start = now(NULL);
    if (!warm_up(timer, index))
        return (rt_sample){NAN, false};
    rt_sample sample = take(timer, index);
    if (sample.disturbed && lane->call_ns < LONG_CALL_NS && warm_up(timer, index))
        sample = take(timer, index);
    double cost = now(NULL) - start;
    lane->cost = lane->cost > 0 ? fmin(cost, (3 * lane->cost + cost) / 4) : cost;
    return sample;
}

static double cost(void *context, size_t index)
{
    const rt_timer *timer = context;
    const struct rt_lane *lane = &timer->lanes[index];
    double calls = lane->call_ns > LONG_CALL_NS ? 1 : 2;
    return lane->cost > 0 ? lane->cost : calls * fmax(lane->call_ns, timer->batch_ns) * 1e-9;
}

void rt_timer_pace(rt_timer *timer, double seconds)
{
    timer->batch_ns = fmin(fmax(seconds * 1e9 / BATCHES_WANTED, LEAST_BATCH_NS), BATCH_NS);
}

void rt_timer_reset(rt_timer *timer, const double *expected_ns)
{
    for (size_t i = 0; i < timer->contest->count; i++)
        timer->lanes[i] = (struct rt_lane){.call_ns = expected_ns ? expected_ns[i] : 0};
}

bool rt_timer_open(rt_timer *timer, rt_subject *subject, rt_contest *contest,
                   const rt_problem *problem, size_t copies, const double *expected_ns,
                   rt_error *error)
{
    size_t lanes = contest->count + (size_t)contest->read_threads + 1;
    *timer = (rt_timer){.subject = subject,
                        .contest = contest,
                        .batch_ns = BATCH_NS,
                        .lanes = calloc(lanes, sizeof *timer->lanes)};
    if (!timer->lanes)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    if (!rt_operands_create(&timer->operands, problem, copies, error))
        return false;
    rt_operands_fill(&timer->operands, RT_DATA_NORMAL, contest->random, contest->read_threads);
    rt_timer_reset(timer, expected_ns);
    contest->watch = (rt_stopwatch){measure, cost, now, timer};
    return true;
}

bool rt_timer_check_answers(rt_timer *timer, const rt_examiner *examiner, rt_error *error)
{
    timer->examiner = examiner;
    return rt_reference_compute(&timer->reference, &timer->operands.call, examiner->threads) ||
           rt_fail(error, RT_ERROR_MEMORY, "out of memory for the reference");
}

void rt_timer_close(rt_timer *timer)
{
    rt_reference_free(&timer->reference);
    rt_operands_destroy(&timer->operands);
    free(timer->lanes);
    timer->lanes = NULL;
}
