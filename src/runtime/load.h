/* The part of a results file that is valid here. */
#ifndef RT_RUNTIME_LOAD_H
#define RT_RUNTIME_LOAD_H

#include "runtime/nearest.h"
#include "runtime/results_file.h"

/* Indexes the built-in ops' results in the sections whose validators all match this machine's, each
 * of which can run here. If no section matches, the error names the differences of the closest. */
rt_index *rt_load_local_results(const char *path, rt_error *error);

/* Refuses a row of this machine's that would make the library refuse its whole file. */
bool rt_check_local_row(const rt_result_row *row, rt_error *error);

#endif
