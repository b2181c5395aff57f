#include "tune/data.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/util.h"

#include <math.h>

typedef struct {
    void *data;
    redtune_dtype dtype;
    rt_shape shape;
    rt_data_kind kind;
    uint64_t stream;
    double values[4];    /* for constant and few-valued data */
    double offset, huge; /* as large as the type allows while a unit of spread still shows */
    double large, small; /* for absorption */
    bool signed_small;
} generator;

const char *rt_data_name(rt_data_kind kind)
{
    static const char *const names[RT_DATA_COUNT] = {
        "normal", "large offset", "constant",    "few distinct values",
        "ramp",   "outliers",     "heavy tails", "absorption"};
    return names[kind];
}

/* The sum of four uniforms: bell enough for rounding errors, at a tenth of the cost of a true
 * normal. The last term fills the mantissa. */
static inline double bell(uint64_t bits)
{
    uint64_t pairs = (bits & 0x0000ffff0000ffff) + (bits >> 16 & 0x0000ffff0000ffff);
    double sum = (double)(uint32_t)(pairs + (pairs >> 32)) + (double)(bits >> 11) * 0x1p-53;
    return (sum - 131070.5) * (1.7320508075688772 / 65536);
}

static inline double generate(const generator *g, uint64_t bits, size_t position)
{
    switch (g->kind) {
    case RT_DATA_OFFSET:
        return g->offset + bell(bits);
    case RT_DATA_CONSTANT:
        return g->values[0];
    case RT_DATA_FEW_VALUES:
        return g->values[bits % RT_COUNT(g->values)];
    case RT_DATA_RAMP:
        return g->values[0] * (double)(position + 1) / (double)g->shape.length;
    case RT_DATA_OUTLIERS:
        return position == 0 || bits % 1024 == 0 ? g->huge * bell(bits) : bell(bits);
    case RT_DATA_HEAVY_TAILS:
        return bell(bits) / ((double)(bits * 0x2545f4914f6cdd1d >> 11) * 0x1p-53 + 1 / g->huge);
    case RT_DATA_ABSORPTION:
        if (position == 0)
            return g->large;
        return g->signed_small && bits & 1 ? -g->small : g->small;
    default:
        return bell(bits);
    }
}

static void fill_range(const void *context, size_t begin, size_t end)
{
    const generator g = *(const generator *)context;
    size_t column = begin % g.shape.inner, position = begin / g.shape.inner % g.shape.length;
    for (size_t i = begin; i < end; i++) {
        uint64_t state = g.stream + i * 0x9e3779b97f4a7c15;
        rt_data_set(g.data, g.dtype, i, generate(&g, rt_random(&state), position));
        if (++column == g.shape.inner) {
            column = 0;
            position = position + 1 == g.shape.length ? 0 : position + 1;
        }
    }
}

/* What gets absorbed is the term that the op adds up: a value, its square or its exponential. */
static void plan_absorption(generator *g, rt_op op)
{
    double ratio = 0.49 * rt_dtypes[g->dtype == REDTUNE_F64 ? REDTUNE_F64 : REDTUNE_F32].epsilon;
    g->large = 0x1p14;
    g->small = g->large * ratio;
    if (op == RT_OP_LOGSUMEXP) {
        g->large = 0;
        g->small = log(ratio);
    } else if (op == RT_OP_VAR_MEAN || op == RT_OP_NORM2 || op == RT_OP_GROUP_NORM) {
        g->small = g->large * sqrt(ratio);
        g->signed_small = true;
    }
}

void rt_data_fill(void *data, const rt_problem *problem, rt_data_kind kind, uint64_t seed,
                  int threads)
{
    static const double offsets[RT_DTYPE_COUNT] = {
        [REDTUNE_F32] = 1e4, [REDTUNE_F64] = 1e9, [REDTUNE_F16] = 200, [REDTUNE_BF16] = 30};
    size_t elements = rt_shape_elements(&problem->shape);
    if (elements == 0)
        return;
    uint64_t state = seed * RT_DATA_COUNT + kind;
    generator g = {.data = data,
                   .dtype = problem->dtype,
                   .shape = rt_reduced_runs(problem),
                   .kind = kind,
                   .stream = rt_random(&state),
                   .offset = offsets[problem->dtype],
                   .huge = problem->dtype == REDTUNE_F16 ? 1e4 : 1e6};
    for (size_t i = 0; i < RT_COUNT(g.values); i++)
        g.values[i] = 1 + 299 * rt_random_unit(&state);
    plan_absorption(&g, problem->op);
    rt_parallel_for(threads, elements, fill_range, &g);
}
