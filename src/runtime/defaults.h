/* The config that a problem gets until it is tuned. */
#ifndef RT_RUNTIME_DEFAULTS_H
#define RT_RUNTIME_DEFAULTS_H

#include "kernels/reduce.h"

/* What the defaults depend on. It can describe a machine other than this one. */
typedef struct {
    rt_isa isa;
    int usable_cpus;
    int usable_cores;   /* cores with a usable CPU, at most usable_cpus */
    size_t l2_bytes;    /* of one core */
    size_t cache_bytes; /* all the last-level caches that the usable CPUs reach */
} rt_resources;

rt_config rt_default_config(const rt_problem *problem, const rt_resources *resources);

#endif
