/* A kernel of your own, for redtune to check and tune.
 *
 * A plug-in is a shared object that defines redtune_plugin_info. It links nothing of redtune's, and
 * is loaded only in a worker process, so a crash or a hang costs one trial. */
#ifndef REDTUNE_PLUGIN_H
#define REDTUNE_PLUGIN_H

#include <redtune.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises whenever a struct below changes. */
#define REDTUNE_PLUGIN_VERSION 1

/* Outputs have the types and sizes that redtune.h gives for the op. */
typedef struct {
    redtune_array x;   /* group_norm: each outer index is one group, with unit weight and no bias */
    void *out;         /* var_mean: the variance */
    void *mean;        /* var_mean only */
    double correction; /* var_mean only */
    double eps;        /* group_norm only */
} redtune_plugin_call;

typedef struct {
    int version;      /* REDTUNE_PLUGIN_VERSION */
    const char *name; /* a lower-case letter, then those, digits or '_'; not an op's name */
    const char *op;   /* what it computes, such as "sum" */
    redtune_dtype dtype;

    /* What you would run without tuning. threads 0: all usable CPUs. variant NULL: the first. */
    redtune_config default_config;
    const size_t *chunks;        /* at most 64, from 1 to 2^20, ending in 0 */
    const char *const *variants; /* at most 16, ending in NULL; NULL: one, named "plain" */

    /* Nonzero promises that the answer's bits do not depend on the thread count, which is then
     * left out of the accuracy check. */
    int same_bits_on_any_threads;

    /* Runs one config, which has every field set, on the calling thread and any that it starts.
     * Returns NULL, or the reason why it cannot. */
    const char *(*run)(const redtune_plugin_call *call, const redtune_config *config);
} redtune_plugin;

REDTUNE_API extern const redtune_plugin redtune_plugin_info;

#ifdef __cplusplus
}
#endif

#endif
