/* The ops and element types, and the problems made of them. */
#ifndef RT_KERNELS_OPS_H
#define RT_KERNELS_OPS_H

#include <redtune.h>

#include <stdbool.h>

typedef enum {
    RT_OUTPUT_VALUE, /* outer x inner floats, or doubles for f64 */
    RT_OUTPUT_PAIR,  /* two such arrays */
    RT_OUTPUT_INDEX, /* outer x inner int64_t */
    RT_OUTPUT_MAP,   /* an array like the input */
} rt_output;

/* The registry: X(ID, name, output, exact, cost). An exact op does not round, so it has no use for
 * a chunk. cost is the rough time a byte takes in cache, as a multiple of a sum's. */
#define RT_OPS(X)                                                                                  \
    X(SUM, sum, VALUE, false, 1)                                                                   \
    X(MEAN, mean, VALUE, false, 1)                                                                 \
    X(VAR_MEAN, var_mean, PAIR, false, 2)                                                          \
    X(NORM2, norm2, VALUE, false, 1)                                                               \
    X(MIN, min, VALUE, true, 1)                                                                    \
    X(MAX, max, VALUE, true, 1)                                                                    \
    X(ARGMIN, argmin, INDEX, true, 2)                                                              \
    X(ARGMAX, argmax, INDEX, true, 2)                                                              \
    X(LOGSUMEXP, logsumexp, VALUE, false, 6)                                                       \
    X(GROUP_NORM, group_norm, MAP, false, 4)

#define RT_OP_ID(id, ...) RT_OP_##id,
typedef enum { RT_OPS(RT_OP_ID) RT_OP_COUNT } rt_op;

typedef struct {
    const char *name;
    rt_output output;
    bool exact;
    unsigned cost;
} rt_op_info;

enum { RT_DTYPE_COUNT = REDTUNE_BF16 + 1 };

typedef struct {
    const char *name;
    size_t size;
    double epsilon;
} rt_dtype_info;

extern const rt_op_info rt_ops[RT_OP_COUNT];
extern const rt_dtype_info rt_dtypes[RT_DTYPE_COUNT];

typedef struct {
    size_t outer, length, inner;
} rt_shape;

/* For group_norm each outer index is one group: the shape is (N x groups) x (C / groups) x HW. */
typedef struct {
    rt_op op;
    redtune_dtype dtype;
    rt_shape shape;
} rt_problem;

static inline size_t rt_shape_elements(const rt_shape *shape)
{
    return shape->outer * shape->length * shape->inner;
}

static inline size_t rt_input_bytes(const rt_problem *problem)
{
    return rt_shape_elements(&problem->shape) * rt_dtypes[problem->dtype].size;
}

/* The shape whose middle axis is really reduced. It is not the stated one for group_norm, which
 * takes its statistics over all of an outer index. */
static inline rt_shape rt_reduced_runs(const rt_problem *problem)
{
    rt_shape shape = problem->shape;
    if (rt_ops[problem->op].output == RT_OUTPUT_MAP)
        return (rt_shape){shape.outer, shape.length * shape.inner, 1};
    return shape;
}

/* The type of the values that a problem yields, indexes aside. Tolerances count its epsilons. */
redtune_dtype rt_result_dtype(const rt_problem *problem);

/* The size of one output array. */
size_t rt_output_bytes(const rt_problem *problem);

#endif
