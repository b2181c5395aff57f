/* What the library's calls run with. The first use discovers the machine and reads the environment.
 * After that a problem met recently takes no lock and writes no shared memory. */
#ifndef RT_RUNTIME_LOOKUP_H
#define RT_RUNTIME_LOOKUP_H

#include "runtime/defaults.h"

/* This machine's resources, with the CPUs capped by OMP_NUM_THREADS and OMP_THREAD_LIMIT. Those are
 * no validators, so tuning starts from rt_validators_resources(rt_local_validators()) instead. */
const rt_resources *rt_local_resources(void);

/* The tuned config, else a near shape's, else the default. An extent may be 0. */
rt_config rt_lookup(const rt_problem *problem);

#endif
