/* Problems as text. Parsing ignores letter case, and its errors list the valid choices. */
#ifndef RT_RUNTIME_PROBLEM_H
#define RT_RUNTIME_PROBLEM_H

#include "base/error.h"
#include "kernels/ops.h"

enum { RT_SHAPE_TEXT_SIZE = 64 };

/* 2^48: beyond any memory, yet byte counts stay exact in a double and in SQLite. */
#define RT_MAX_ELEMENTS ((size_t)1 << 48)

bool rt_op_parse(const char *text, rt_op *op, rt_error *error);
bool rt_dtype_parse(const char *text, redtune_dtype *dtype, rt_error *error);

/* Takes N, RxN or OUTERxLENGTHxINNER, each at least 1. */
bool rt_shape_parse(const char *text, rt_shape *shape, rt_error *error);

/* Writes all three extents, and returns text. */
const char *rt_shape_format(const rt_shape *shape, char text[RT_SHAPE_TEXT_SIZE]);

#endif
