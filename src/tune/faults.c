/* A crash is found in milliseconds, so it rules out only its own config. A hang costs seconds, so
 * two with a likely common cause rule out all that share it. */
#include "tune/faults.h"

#include "tune/contest.h"

#include <stdio.h>

enum { MAX_HANGS = 6 };

void rt_faults_add(rt_faults *faults, const rt_named_config *config, bool hung, const char *reason)
{
    size_t i = faults->count++;
    faults->items[i].config = *config;
    faults->items[i].hung = hung;
    snprintf(faults->items[i].reason, RT_REASON_SIZE, "%.*s", RT_REASON_SIZE - 1, reason);
}

bool rt_faults_are_too_many(const rt_faults *faults)
{
    size_t hangs = 0;
    for (size_t i = 0; i < faults->count; i++)
        hangs += faults->items[i].hung;
    return faults->count == RT_MAX_FAULTS || hangs == MAX_HANGS;
}

static bool chunk_hangs(const rt_faults *faults, const rt_named_config *config)
{
    size_t hangs = 0;
    for (size_t i = 0; i < faults->count; i++)
        hangs += faults->items[i].hung && rt_same_row(&faults->items[i].config, config);
    return hangs >= 2;
}

static bool team_hangs(const rt_faults *faults, const rt_named_config *config)
{
    size_t hangs = 0;
    for (size_t i = 0; i < faults->count; i++) {
        const rt_named_config *other = &faults->items[i].config;
        hangs += faults->items[i].hung && other->threads > 1 && other->threads <= config->threads &&
                 rt_same_variant(other, config) && !chunk_hangs(faults, other);
    }
    return hangs >= 2;
}

void rt_faults_apply(const rt_faults *faults, rt_trial *trial)
{
    for (size_t i = 0; i < faults->count; i++) {
        if (rt_config_equal(&faults->items[i].config, &trial->config)) {
            rt_trial_close(trial, RT_VERDICT_FAILED, "%s", faults->items[i].reason);
            return;
        }
    }
    if (chunk_hangs(faults, &trial->config))
        rt_trial_close(trial, RT_VERDICT_FAILED, "not run: this chunk hung on two thread counts");
    else if (team_hangs(faults, &trial->config))
        rt_trial_close(trial, RT_VERDICT_FAILED, "not run: two chunks hung on no more threads");
    else if (rt_faults_are_too_many(faults))
        rt_trial_close(trial, RT_VERDICT_SKIPPED, "not run: too many configs crashed or hung");
}
