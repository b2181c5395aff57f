/* The untuned file, to which any number of threads and processes append each problem once. */
#ifndef RT_RUNTIME_UNTUNED_H
#define RT_RUNTIME_UNTUNED_H

#include "base/error.h"
#include "kernels/ops.h"

/* A program whose shapes never repeat must not fill the disk. */
enum { RT_MAX_UNTUNED = 100000 };

typedef struct rt_untuned rt_untuned;

/* Touches no file yet. A relative path is fixed now. Returns NULL if memory ran out. */
rt_untuned *rt_untuned_open(const char *path);
void rt_untuned_close(rt_untuned *untuned);

/* After its first failure it records nothing more. */
void rt_untuned_record(rt_untuned *untuned, const rt_problem *problem);

/* False, with the cause, once it has failed. */
bool rt_untuned_check(rt_untuned *untuned, rt_error *error);

#endif
