/* Tuning options, and the names of the tuner's enumerations. */
#include "kernels/reduce.h"
#include "machine/machine.h"
#include "tune/tune.h"

#include <math.h>
#include <strings.h>

enum { MAX_BUDGET_SECONDS = 86400 };

static const char *const cache_modes[] = {"warm", "cold"};

rt_tune_options rt_tune_defaults(void)
{
    return (rt_tune_options){.tolerance = RT_DEFAULT_TOLERANCE, .cache = RT_CACHE_WARM, .seed = 1};
}

static bool check_lists(const rt_tune_options *options, int usable, rt_error *error)
{
    if (options->chunk_count > RT_MAX_LIST || options->thread_count > RT_MAX_LIST)
        return rt_fail(error, RT_ERROR_INVALID, "a list of chunks or threads holds at most %d",
                       RT_MAX_LIST);
    for (size_t i = 0; i < options->chunk_count; i++) {
        if (options->chunks[i] < 1 || options->chunks[i] > RT_MAX_CHUNK)
            return rt_fail(error, RT_ERROR_INVALID, "chunk %zu is not from 1 to %d",
                           options->chunks[i], RT_MAX_CHUNK);
    }
    for (size_t i = 0; i < options->thread_count; i++) {
        int threads = options->threads[i];
        if (threads < 1 || threads > usable)
            return rt_fail(error, RT_ERROR_INVALID,
                           "thread count %d is not from 1 to %d, the usable CPUs here", threads,
                           usable);
        if (options->max_threads && threads > options->max_threads)
            return rt_fail(error, RT_ERROR_INVALID, "thread count %d is above the cap of %d",
                           threads, options->max_threads);
    }
    return true;
}

bool rt_tune_options_check(rt_tune_options *options, rt_error *error)
{
    int usable = rt_machine_local()->usable_cpus;
    if (!(options->budget_seconds >= 0 && options->budget_seconds <= MAX_BUDGET_SECONDS))
        return rt_fail(error, RT_ERROR_INVALID, "budget %g is not from 0 to %d seconds",
                       options->budget_seconds, MAX_BUDGET_SECONDS);
    if (!(options->tolerance > 0 && isfinite(options->tolerance)))
        return rt_fail(error, RT_ERROR_INVALID,
                       "tolerance %g is not a positive number of epsilons; the default is %g",
                       options->tolerance, RT_DEFAULT_TOLERANCE);
    if (options->max_threads < 0)
        return rt_fail(error, RT_ERROR_INVALID, "the thread cap %d is negative",
                       options->max_threads);
    if (options->max_threads >= usable)
        options->max_threads = 0;
    return check_lists(options, usable, error);
}

const char *rt_cache_mode_name(rt_cache_mode mode)
{
    return cache_modes[mode];
}

bool rt_cache_mode_parse(const char *text, rt_cache_mode *mode, rt_error *error)
{
    for (size_t i = 0; i < RT_COUNT(cache_modes); i++) {
        if (strcasecmp(text, cache_modes[i]) == 0) {
            *mode = (rt_cache_mode)i;
            return true;
        }
    }
    return rt_fail(error, RT_ERROR_INVALID, "unknown cache mode '%.64s'; choose from warm, cold",
                   text);
}

const char *rt_verdict_name(rt_verdict verdict)
{
    static const char *const names[RT_VERDICT_COUNT] = {"winner",     "tied",   "slower",
                                                        "inaccurate", "failed", "skipped"};
    return names[verdict];
}

const char *rt_level_name(int level)
{
    static const char *const names[] = {"L1", "L2", "L3"};
    return level >= RT_LEVEL_L1 && level <= RT_LEVEL_L3 ? names[level - RT_LEVEL_L1] : "memory";
}

const char *rt_phase_name(rt_phase phase)
{
    static const char *const names[RT_PHASE_COUNT] = {"waiting", "bandwidth", "accuracy", "search",
                                                      "confirm"};
    return names[phase];
}
