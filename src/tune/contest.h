/* What the race, the search and the confirmation work on: trials, and a stopwatch. They know no
 * kernel and no clock, so the same code runs on real timings and on simulated ones. */
#ifndef RT_TUNE_CONTEST_H
#define RT_TUNE_CONTEST_H

#include "tune/tune.h"

#include <string.h>

typedef struct {
    double ns;      /* a call; NaN if the stopwatch has rejected the trial */
    bool disturbed; /* it lost the CPU, so the time is only an upper bound */
} rt_sample;

/* An index of the trial count plus N stands for a plain read of the input on N threads. */
typedef struct {
    rt_sample (*measure)(void *context, size_t trial);
    double (*cost)(void *context, size_t trial); /* the seconds that measure is expected to take */
    double (*now)(void *context);                /* in seconds */
    void *context;
} rt_stopwatch;

typedef struct {
    rt_trial *trials;
    size_t count;
    size_t default_trial;
    rt_stopwatch watch;
    int read_threads; /* the most for a plain read; 0 if the stopwatch has none */
    uint64_t random;
} rt_contest;

#define RT_NO_TRIAL SIZE_MAX

/* Times closer than this share are a tie, however sure the difference. */
#define RT_TIE 0.01

static inline double rt_contest_now(const rt_contest *contest)
{
    return contest->watch.now(contest->watch.context);
}

static inline rt_sample rt_contest_measure(const rt_contest *contest, size_t trial)
{
    return contest->watch.measure(contest->watch.context, trial);
}

static inline double rt_contest_cost(const rt_contest *contest, size_t trial)
{
    return contest->watch.cost(contest->watch.context, trial);
}

/* A trial that awaits its verdict. */
rt_trial rt_trial_open(rt_named_config config);

static inline bool rt_trial_is_open(const rt_trial *trial)
{
    return trial->verdict == RT_VERDICT_SKIPPED && !trial->reason[0];
}

static inline bool rt_trial_is_rejected(const rt_trial *trial)
{
    return trial->verdict == RT_VERDICT_INACCURATE || trial->verdict == RT_VERDICT_FAILED;
}

void rt_trial_reopen(rt_trial *trial);
void rt_trial_close(rt_trial *trial, rt_verdict verdict, const char *format, ...) RT_PRINTF(3, 4);

/* Keeps the last RT_MAX_SAMPLES of them, and their median. */
void rt_trial_set_samples(rt_trial *trial, const double *samples_ns, size_t count);

static inline bool rt_same_variant(const rt_named_config *a, const rt_named_config *b)
{
    return strcmp(a->variant, b->variant) == 0;
}

/* A row of the grid is one chunk and variant on any threads. */
static inline bool rt_same_row(const rt_named_config *a, const rt_named_config *b)
{
    return a->chunk == b->chunk && rt_same_variant(a, b);
}

static inline bool rt_config_equal(const rt_named_config *a, const rt_named_config *b)
{
    return a->threads == b->threads && rt_same_row(a, b);
}

#endif
