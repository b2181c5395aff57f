#include "tune/bandwidth.h"

#include "tune/plan.h"
#include "tune/space.h"
#include "tune/stats.h"
#include "tune/timer.h"

#include <math.h>

enum { LEAST_SAMPLES = 3, MOST_SAMPLES = 31 };

/* Half of a cache, since other data shares it, but well beyond the level before. */
static size_t working_set(int level, int threads)
{
    size_t bytes = rt_level_bytes(level, threads);
    if (level == RT_LEVEL_MEMORY)
        return bytes;
    size_t before = level > RT_LEVEL_L1 ? rt_level_bytes(level - 1, threads) : 0;
    return rt_max(bytes / 2, before + (bytes - rt_min(before, bytes)) / 3);
}

/* NaN if no sample was undisturbed. */
static double read_gbps(rt_contest *contest, int threads, size_t bytes, double seconds)
{
    double samples[MOST_SAMPLES], deadline = rt_contest_now(contest) + seconds;
    size_t count = 0;
    for (size_t tries = 0; count < MOST_SAMPLES; tries++) {
        if (tries >= LEAST_SAMPLES && rt_contest_now(contest) > deadline)
            break;
        rt_sample sample = rt_contest_measure(contest, (size_t)threads);
        if (!sample.disturbed)
            samples[count++] = sample.ns;
    }
    return count ? (double)bytes / rt_median(samples, count) : NAN;
}

/* Times rows that have the same working set. */
static bool measure_rows(rt_bandwidth *rows, size_t count, double seconds_each, rt_status *status)
{
    rt_subject reader = {.keeps_team = true, .status = status};
    rt_contest contest = {.read_threads = rows[count - 1].threads};
    rt_problem problem = {RT_OP_SUM, REDTUNE_F64, {1, rows->bytes / sizeof(double), 1}};
    rt_timer timer = {0};
    rt_error error;
    bool ok = rows->bytes < rt_available_memory() / 2 &&
              rt_timer_open(&timer, &reader, &contest, &problem, 1, NULL, &error);
    for (size_t i = 0; ok && i < count; i++) {
        rows[i].gbps = read_gbps(&contest, rows[i].threads, rows[i].bytes, seconds_each);
        ok = !isnan(rows[i].gbps);
    }
    rt_timer_close(&timer);
    return ok;
}

static void measure_level(int level, double seconds, rt_status *status, rt_reply *reply)
{
    const rt_machine *machine = rt_machine_local();
    rt_bandwidth *rows = &reply->bandwidth[reply->bandwidth_count];
    int counts[RT_MAX_LIST];
    size_t count = rt_thread_counts(machine, machine->usable_cpus, counts);
    for (size_t i = 0; i < count; i++)
        rows[i] = (rt_bandwidth){level, counts[i], working_set(level, counts[i]), NAN};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].bytes == rows[first].bytes)
            end++;
        if (!measure_rows(&rows[first], end - first, seconds / (double)count, status))
            return;
    }
    reply->bandwidth_count += count;
}

void rt_measure_bandwidth(const rt_request *request, rt_status *status, rt_reply *reply)
{
    double budget = request->options.budget_seconds;
    for (int level = RT_LEVEL_L1; level <= RT_LEVEL_MEMORY; level++) {
        double seconds = level == RT_LEVEL_MEMORY ? 0.15 : 0.025;
        if (request->levels & 1U << level)
            measure_level(level, budget > 0 ? fmin(seconds, budget / 20) : seconds, status, reply);
    }
}
