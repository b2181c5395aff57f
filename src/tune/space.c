#include "tune/space.h"

#include "runtime/validators.h"
#include "tune/data.h"
#include "tune/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Waking a thread takes longer than reading this much. */
enum { LEAST_BYTES_A_THREAD = 4096 };

/* Ascending and without repeats. */
typedef struct {
    size_t values[RT_MAX_LIST], count;
} number_set;

static void include(number_set *set, size_t value)
{
    size_t at = 0;
    while (at < set->count && set->values[at] < value)
        at++;
    if (set->count == RT_MAX_LIST || (at < set->count && set->values[at] == value))
        return;
    memmove(&set->values[at + 1], &set->values[at], (set->count++ - at) * sizeof value);
    set->values[at] = value;
}

size_t rt_thread_counts(const rt_machine *machine, int cap, int counts[RT_MAX_LIST])
{
    number_set set = {0};
    int caches = machine->caches[RT_CACHE_LEVELS - 1].count;
    const int landmarks[] = {cap,
                             machine->usable_cores,
                             machine->core_kinds[0].usable_cores,
                             machine->cores / (machine->packages > 0 ? machine->packages : 1),
                             machine->cores / (machine->numa_nodes > 0 ? machine->numa_nodes : 1),
                             machine->cores / (caches > 0 ? caches : 1)};
    for (size_t i = 0; i < RT_COUNT(landmarks); i++)
        include(&set, rt_max((size_t)landmarks[i], 1));
    for (size_t power = 1; power <= (size_t)cap; power *= 2) {
        include(&set, power);
        include(&set, power + power / 2);
    }
    size_t count = 0;
    for (; count < set.count && set.values[count] <= (size_t)cap; count++)
        counts[count] = (int)set.values[count];
    return count;
}

rt_named_config rt_space_default(const rt_problem *problem, const rt_plugin *plugin,
                                 const rt_tune_options *options)
{
    rt_named_config named;
    if (plugin) {
        named = plugin->default_config;
    } else {
        rt_resources resources = rt_validators_resources(rt_local_validators());
        rt_config config = rt_default_config(problem, &resources);
        named = (rt_named_config){.chunk = config.chunk, .threads = config.threads};
        snprintf(named.variant, sizeof named.variant, "%s", config.variant->name);
    }
    if (named.threads > rt_thread_cap(options))
        named.threads = rt_thread_cap(options);
    return named;
}

/* The widest ISA comes first, and the slow baseline last. */
static size_t list_variants(const rt_problem *problem, const rt_plugin *plugin,
                            const char *names[RT_MAX_PLUGIN_VARIANTS])
{
    size_t count = 0;
    for (; plugin && count < plugin->variant_count; count++)
        names[count] = plugin->variants[count];
    for (int isa = RT_ISA_COUNT; !plugin && isa-- > 0;) {
        for (const rt_variant *const *at = rt_variants; *at; at++) {
            if ((*at)->isa == (rt_isa)isa && rt_isa_allows(rt_machine_isa(), (*at)->isa) &&
                rt_variant_offers(*at, problem) && count < RT_MAX_PLUGIN_VARIANTS)
                names[count++] = (*at)->name;
        }
    }
    return count;
}

bool rt_space_offers(const rt_problem *problem, const rt_plugin *plugin,
                     const rt_named_config *config, rt_error *error)
{
    const char *names[RT_MAX_PLUGIN_VARIANTS];
    size_t count = list_variants(problem, plugin, names), at = 0;
    while (at < count && strcmp(names[at], config->variant) != 0)
        at++;
    if (at == count) {
        rt_error_set(error, RT_ERROR_INVALID, "%s %s has no variant '%s' here; choose from",
                     plugin ? plugin->name : rt_ops[problem->op].name,
                     rt_dtypes[problem->dtype].name, config->variant);
        for (size_t i = 0; i < count; i++)
            rt_error_append(error, "%s %s", i ? "," : "", names[i]);
        return false;
    }
    for (size_t i = 0; plugin && i < plugin->chunk_count; i++) {
        if (plugin->chunks[i] == config->chunk)
            return true;
    }
    if (plugin) {
        rt_error_set(error, RT_ERROR_INVALID, "%s has no chunk %zu; choose from", plugin->name,
                     config->chunk);
        for (size_t i = 0; i < plugin->chunk_count; i++)
            rt_error_append(error, "%s %zu", i ? "," : "", plugin->chunks[i]);
    }
    return !plugin;
}

/* Powers of two around the variant's own default. Past the row's length they are all the same. */
static void derive_chunks(const rt_problem *problem, const char *variant, number_set *chunks)
{
    size_t centre = rt_default_chunk(problem, rt_variant_find(variant));
    size_t length = rt_reduced_runs(problem).length;
    include(chunks, centre);
    if (rt_ops[problem->op].exact)
        return;
    for (size_t chunk = centre / 2; chunk >= rt_max(centre / 4, 1); chunk /= 2) {
        if (chunk < length)
            include(chunks, chunk);
    }
    for (size_t chunk = centre * 2; chunk <= rt_min(centre * 16, RT_MAX_CHUNK); chunk *= 2) {
        if (chunk / 2 < length)
            include(chunks, chunk);
    }
}

static number_set list_chunks(const rt_problem *problem, const rt_plugin *plugin,
                              const rt_tune_options *options, const char *variant)
{
    number_set chunks = {0};
    for (size_t i = 0; i < options->chunk_count; i++)
        include(&chunks, options->chunks[i]);
    for (size_t i = 0; plugin && !options->chunk_count && i < plugin->chunk_count; i++)
        include(&chunks, plugin->chunks[i]);
    if (chunks.count == 0)
        derive_chunks(problem, variant, &chunks);
    return chunks;
}

static number_set list_threads(const rt_problem *problem, const rt_tune_options *options, int usual)
{
    number_set threads = {0};
    for (size_t i = 0; i < options->thread_count; i++)
        include(&threads, (size_t)options->threads[i]);
    if (threads.count > 0)
        return threads;
    int counts[RT_MAX_LIST];
    size_t count = rt_thread_counts(rt_machine_local(), rt_thread_cap(options), counts);
    size_t useful = rt_max(rt_input_bytes(problem) / LEAST_BYTES_A_THREAD, 2);
    for (size_t i = 0; i < count; i++) {
        if (options->exhaustive || (size_t)counts[i] <= useful)
            include(&threads, (size_t)counts[i]);
    }
    include(&threads, (size_t)usual);
    return threads;
}

static bool append(rt_contest *contest, const char *variant, const number_set *chunks,
                   const number_set *threads)
{
    size_t count = contest->count + chunks->count * threads->count;
    rt_trial *trials = realloc(contest->trials, rt_max(count, 1) * sizeof *trials);
    if (!trials)
        return false;
    contest->trials = trials;
    rt_named_config config = {0};
    snprintf(config.variant, sizeof config.variant, "%s", variant);
    for (size_t i = 0; i < chunks->count * threads->count; i++) {
        config.chunk = chunks->values[i / threads->count];
        config.threads = (int)threads->values[i % threads->count];
        if (contest->count == 0 || !rt_config_equal(&config, &trials[0].config))
            trials[contest->count++] = rt_trial_open(config);
    }
    return true;
}

static bool append_one(rt_contest *contest, const rt_named_config *config)
{
    number_set chunk = {{config->chunk}, 1}, threads = {{(size_t)config->threads}, 1};
    return append(contest, config->variant, &chunk, &threads);
}

bool rt_space_build(const rt_task *task, const rt_plugin *plugin, const rt_tune_options *options,
                    rt_contest *contest)
{
    const rt_problem *problem = &task->problem;
    rt_named_config usual = rt_space_default(problem, plugin, options);
    contest->trials = NULL;
    contest->count = contest->default_trial = 0;
    if (!append_one(contest, &usual))
        return false;
    contest->trials[0].is_default = true;
    if (task->kind == RT_TASK_BENCH)
        return task->config.threads == 0 || append_one(contest, &task->config);

    const char *names[RT_MAX_PLUGIN_VARIANTS];
    size_t count = list_variants(problem, plugin, names);
    number_set threads = list_threads(problem, options, usual.threads);
    number_set chunks = list_chunks(problem, plugin, options, usual.variant);
    bool ok = append(contest, usual.variant, &chunks, &threads);
    for (size_t i = 0; ok && i < count; i++) {
        chunks = list_chunks(problem, plugin, options, names[i]);
        ok = strcmp(names[i], usual.variant) == 0 || append(contest, names[i], &chunks, &threads);
    }
    return ok;
}
