/* The part of a results file that is valid here. */
#ifndef RT_RUNTIME_LOAD_H
#define RT_RUNTIME_LOAD_H

#include "runtime/nearest.h"

/* Indexes the built-in ops' results in the sections whose validators all match this machine's, each
 * of which can run here. If no section matches, the error names the differences of the closest. */
rt_index *rt_load_local_results(const char *path, rt_error *error);

#endif
