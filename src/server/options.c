#include "server/options.h"

#include "kernels/reduce.h"
#include "server/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

rt_conditions rt_plain_conditions(void)
{
    return (rt_conditions){.tolerance = RT_DEFAULT_TOLERANCE};
}

rt_tune_options rt_options_from_json(const cJSON *object)
{
    rt_tune_options options = rt_tune_defaults();
    options.budget_seconds = rt_member_real(object, "budget_seconds", options.budget_seconds);
    options.tolerance = rt_member_real(object, "tolerance", options.tolerance);
    if (strcmp(rt_member_string(object, "cache", ""), "cold") == 0)
        options.cache = RT_CACHE_COLD;
    options.max_threads = (int)rt_member_int(object, "max_threads", options.max_threads);
    RT_EACH (chunk, rt_member(object, "chunks"))
        options.chunks[options.chunk_count++] = (size_t)chunk->valuedouble;
    RT_EACH (threads, rt_member(object, "threads"))
        options.threads[options.thread_count++] = (int)threads->valuedouble;
    options.seed = (uint64_t)rt_member_int(object, "seed", (int64_t)options.seed);
    options.exhaustive = rt_member_flag(object, "exhaustive");
    return options;
}

rt_named_config rt_config_from_json(const cJSON *object)
{
    rt_named_config config = {.chunk = (size_t)rt_member_int(object, "chunk", 0),
                              .threads = (int)rt_member_int(object, "threads", 0)};
    RT_SET_TEXT(config.variant, rt_member_string(object, "variant", ""));
    return config;
}

/* list is a JSON array, and stays one. */
static void append(char list[RT_LIST_TEXT_SIZE], size_t number)
{
    size_t end = strlen(list) - 1;
    snprintf(list + end, RT_LIST_TEXT_SIZE - end, "%s%zu]", end > 1 ? "," : "", number);
}

rt_run_options rt_options_to_stored(const rt_tune_options *options)
{
    rt_run_options stored = {
        .conditions = {options->tolerance, options->cache == RT_CACHE_COLD, options->max_threads},
        .budget_seconds = options->budget_seconds,
        .chunks = "[]",
        .threads = "[]",
        .seed = (int64_t)options->seed,
        .exhaustive = options->exhaustive,
    };
    for (size_t i = 0; i < options->chunk_count; i++)
        append(stored.chunks, options->chunks[i]);
    for (size_t i = 0; i < options->thread_count; i++)
        append(stored.threads, (size_t)options->threads[i]);
    return stored;
}

bool rt_next_number(const char **at, double *number)
{
    const char *start = *at + strspn(*at, "[, ");
    char *end;
    *number = strtod(start, &end);
    *at = end;
    return end != start;
}

rt_tune_options rt_options_from_stored(const rt_run_options *stored)
{
    rt_tune_options options = rt_tune_defaults();
    options.budget_seconds = stored->budget_seconds;
    options.tolerance = stored->conditions.tolerance;
    options.cache = stored->conditions.cold ? RT_CACHE_COLD : RT_CACHE_WARM;
    options.max_threads = stored->conditions.max_threads;
    options.seed = (uint64_t)stored->seed;
    options.exhaustive = stored->exhaustive;
    double number;
    const char *at = stored->chunks;
    while (options.chunk_count < RT_MAX_LIST && rt_next_number(&at, &number))
        options.chunks[options.chunk_count++] = (size_t)number;
    at = stored->threads;
    while (options.thread_count < RT_MAX_LIST && rt_next_number(&at, &number))
        options.threads[options.thread_count++] = (int)number;
    return options;
}

const char *rt_conditions_format(const rt_conditions *conditions, char text[RT_CONDITIONS_SIZE])
{
    char tolerance[RT_REAL_TEXT_SIZE];
    snprintf(text, RT_CONDITIONS_SIZE, "tolerance%s_%s_threads%d",
             rt_real_format(conditions->tolerance, tolerance), rt_conditions_cache(conditions),
             conditions->max_threads);
    return text;
}

/* Moves past a word, if it is there. */
static bool skip(char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

bool rt_conditions_parse(const char *text, rt_conditions *conditions, rt_error *error)
{
    char *at = (char *)text;
    double tolerance = skip(&at, "tolerance") ? strtod(at, &at) : 0;
    bool cold = skip(&at, "_cold");
    bool has_rest = (cold || skip(&at, "_warm")) && skip(&at, "_threads") && *at;
    long threads = has_rest ? strtol(at, &at, 10) : -1;
    if (*at || !(tolerance > 0) || !isfinite(tolerance) || threads < 0 || threads > RT_MAX_THREADS)
        return rt_fail(error, RT_ERROR_BAD_FILE,
                       "bad CONDITIONS '%s'; write them like tolerance100_cold_threads4", text);
    *conditions = (rt_conditions){tolerance, cold, (int)threads};
    return true;
}
