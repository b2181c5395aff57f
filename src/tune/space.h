/* The configs worth trying, from the machine, the problem and the options. */
#ifndef RT_TUNE_SPACE_H
#define RT_TUNE_SPACE_H

#include "machine/machine.h"
#include "tune/contest.h"

/* Ascending: powers of two and the steps halfway between, and each count that just fills a cache,
 * a NUMA node, a package, a kind of core or all cores. Returns how many. */
size_t rt_thread_counts(const rt_machine *machine, int cap, int counts[RT_MAX_LIST]);

/* What runs untuned, within the thread cap. plugin is NULL for a built-in, here and below. */
rt_named_config rt_space_default(const rt_problem *problem, const rt_plugin *plugin,
                                 const rt_tune_options *options);

/* Fails, naming the choices, on a variant or a plug-in's chunk that is not offered. */
bool rt_space_offers(const rt_problem *problem, const rt_plugin *plugin,
                     const rt_named_config *config, rt_error *error);

/* Sets the contest's trials, which the caller frees: the default, and the grid or a bench task's
 * config. They are grouped by variant, the default's first, and then by chunk. Returns false if
 * memory ran out. */
bool rt_space_build(const rt_task *task, const rt_plugin *plugin, const rt_tune_options *options,
                    rt_contest *contest);

/* The most trials that it can make. */
enum { RT_MAX_TRIALS = RT_MAX_PLUGIN_VARIANTS * RT_MAX_LIST * RT_MAX_LIST + 1 };

#endif
