#include "tune/contest.h"

#include "base/printable.h"
#include "tune/stats.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

rt_trial rt_trial_open(rt_named_config config)
{
    return (rt_trial){
        .config = config, .verdict = RT_VERDICT_SKIPPED, .error = NAN, .time_ns = NAN};
}

void rt_trial_reopen(rt_trial *trial)
{
    trial->verdict = RT_VERDICT_SKIPPED;
    trial->reason[0] = '\0';
}

void rt_trial_close(rt_trial *trial, rt_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->reason, sizeof trial->reason, format, arguments);
    va_end(arguments);
    rt_make_printable(trial->reason);
    trial->verdict = verdict;
}

void rt_trial_set_samples(rt_trial *trial, const double *samples_ns, size_t count)
{
    double kept[RT_MAX_SAMPLES];
    trial->sample_count = rt_min(count, RT_MAX_SAMPLES);
    for (size_t i = 0; i < trial->sample_count; i++) {
        kept[i] = samples_ns[count - trial->sample_count + i];
        trial->samples_ns[i] = (float)kept[i];
    }
    trial->time_ns = count ? rt_median(kept, trial->sample_count) : NAN;
}
