#include "tune/confirm.h"

#include "base/random.h"
#include "tune/stats.h"

#include <math.h>

/* Plain reads come a few at a time, since they may need another team. */
enum { ROUNDS_BETWEEN_READS = 8, READS_AT_A_TIME = 2 };

/* A result is noisy if its time is known no better than this share either way. */
#define NOISY_REACH 0.05

typedef struct {
    double ns[RT_MAX_SAMPLES];
    size_t count;
} series;

/* Disturbed samples are used only for want of others. */
typedef struct {
    series clean, all;
} record;

static void add(record *to, double ns, bool disturbed)
{
    if (to->all.count < RT_MAX_SAMPLES)
        to->all.ns[to->all.count++] = ns;
    if (!disturbed && to->clean.count < RT_MAX_SAMPLES)
        to->clean.ns[to->clean.count++] = ns;
}

static series *usable(record *from, size_t least)
{
    return from->clean.count >= least ? &from->clean : &from->all;
}

/* Returns false if either was rejected. The two may be one trial. */
static bool take_pair(rt_contest *contest, const size_t trials[2], record records[2])
{
    size_t first = rt_random(&contest->random) & 1;
    rt_sample samples[2];
    samples[0] = samples[1] = rt_contest_measure(contest, trials[first]);
    if (trials[0] != trials[1])
        samples[1 - first] = rt_contest_measure(contest, trials[1 - first]);
    for (size_t i = 0; i < 2; i++)
        add(&records[i], samples[i].ns, samples[0].disturbed || samples[1].disturbed);
    return !isnan(samples[0].ns) && !isnan(samples[1].ns);
}

/* On the pick's threads and on all: which of them reads faster depends on the size. */
static void take_reads(const rt_contest *contest, size_t pick, record reads[2])
{
    int threads[2] = {contest->trials[pick].config.threads, contest->read_threads};
    for (size_t i = 0; i < (threads[0] == threads[1] ? 1U : 2U); i++) {
        for (int read = 0; read < READS_AT_A_TIME; read++) {
            rt_sample sample = rt_contest_measure(contest, contest->count + (size_t)threads[i]);
            add(&reads[i], sample.ns, sample.disturbed);
        }
    }
}

static double fastest_read(record reads[2])
{
    double fastest = NAN;
    for (size_t i = 0; i < 2; i++) {
        series *times = usable(&reads[i], 1);
        if (times->count > 0)
            fastest = fmin(fastest, rt_median(times->ns, times->count));
    }
    return fastest;
}

static bool is_vague(rt_estimate time)
{
    return time.high - time.low > 2 * NOISY_REACH * time.value;
}

static rt_estimate settle(rt_trial *trial, series *times)
{
    rt_trial_set_samples(trial, times->ns, times->count);
    return rt_median_interval(times->ns, times->count);
}

bool rt_confirm(rt_contest *contest, size_t pick, double deadline, rt_figures *figures)
{
    rt_trial *baseline = &contest->trials[contest->default_trial];
    size_t trials[2] = {pick, pick}, rounds = 0;
    if (baseline->verdict != RT_VERDICT_FAILED)
        trials[1] = contest->default_trial;
    record records[2] = {0}, reads[2] = {0};
    for (double start = rt_contest_now(contest); records[0].clean.count < RT_MAX_SAMPLES;) {
        double now = rt_contest_now(contest);
        if (records[0].all.count >= RT_MIN_SAMPLES &&
            now + (now - start) / (double)rounds > deadline)
            break;
        if (rounds++ % ROUNDS_BETWEEN_READS == 0 && contest->read_threads > 0)
            take_reads(contest, pick, reads);
        if (take_pair(contest, trials, records))
            continue;
        if (rt_trial_is_rejected(&contest->trials[pick]))
            return false;
        if (baseline->verdict == RT_VERDICT_FAILED)
            trials[1] = pick;
        records[0] = records[1] = (record){0};
    }

    series *mine = usable(&records[0], RT_MIN_SAMPLES), ratios = {.count = mine->count};
    series *theirs = usable(&records[1], RT_MIN_SAMPLES);
    for (size_t i = 0; i < ratios.count; i++)
        ratios.ns[i] = theirs->ns[i] / mine->ns[i];
    const rt_estimate unknown = {NAN, NAN, NAN};
    bool compared = trials[1] == contest->default_trial;
    *figures =
        (rt_figures){.trial = pick,
                     .time_ns = settle(&contest->trials[pick], mine),
                     .default_ns = compared ? settle(baseline, theirs) : unknown,
                     .speedup = compared ? rt_median_interval(ratios.ns, ratios.count) : unknown,
                     .read_ns = fastest_read(reads)};
    size_t clean = records[0].clean.count;
    figures->noisy = clean < RT_MIN_SAMPLES || 2 * clean < rounds || is_vague(figures->time_ns);
    return true;
}

static size_t runner_up(const rt_contest *contest)
{
    size_t best = RT_NO_TRIAL;
    for (size_t i = 0; i < contest->count; i++) {
        const rt_trial *trial = &contest->trials[i];
        if (!rt_trial_is_rejected(trial) && trial->sample_count > 0 &&
            (best == RT_NO_TRIAL || trial->time_ns < contest->trials[best].time_ns))
            best = i;
    }
    return best;
}

static void keep_default(rt_contest *contest, rt_figures *figures)
{
    rt_estimate gain = figures->speedup;
    rt_trial_close(&contest->trials[figures->trial],
                   gain.high < 1 ? RT_VERDICT_SLOWER : RT_VERDICT_TIED,
                   "led the race, but on fresh samples ran %.2fx (%.2f to %.2f) as fast as the "
                   "default, which is no clear gain",
                   gain.value, gain.low, gain.high);
    figures->trial = contest->default_trial;
    figures->time_ns = figures->default_ns;
    figures->speedup = (rt_estimate){1, 1, 1};
    figures->noisy |= is_vague(figures->time_ns);
}

bool rt_decide(rt_contest *contest, size_t pick, double deadline, rt_figures *figures)
{
    while (pick != RT_NO_TRIAL && !rt_confirm(contest, pick, deadline, figures))
        pick = runner_up(contest);
    if (pick == RT_NO_TRIAL)
        return false;
    rt_trial *baseline = &contest->trials[contest->default_trial], *winner = &contest->trials[pick];
    rt_estimate gain = figures->speedup;
    if (rt_trial_is_rejected(baseline)) {
        rt_trial_close(winner, RT_VERDICT_WINNER,
                       "the fastest within the tolerance, which the default is not");
    } else if (gain.low > 1 && gain.value > 1 + RT_TIE) {
        rt_trial_close(winner, RT_VERDICT_WINNER,
                       "%.2fx (%.2f to %.2f) as fast as the default on %zu fresh pairs", gain.value,
                       gain.low, gain.high, winner->sample_count);
        rt_trial_close(baseline, RT_VERDICT_SLOWER, "%.2fx the winner's time on %zu fresh pairs",
                       gain.value, winner->sample_count);
    } else {
        if (winner != baseline)
            keep_default(contest, figures);
        rt_trial_close(baseline, RT_VERDICT_WINNER, "the default: nothing was clearly faster");
    }
    return true;
}
