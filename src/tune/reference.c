#include "tune/reference.h"

#include "base/parallel.h"
#include "base/util.h"
#include "tune/data.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Eleven more bits than double at least, and a range in which no square overflows. */
typedef long double wide;
_Static_assert(LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP >= 16384, "long double is too narrow");

static const struct {
    double largest, smallest;
} ranges[RT_DTYPE_COUNT] = {
    [REDTUNE_F32] = {FLT_MAX, 0x1p-149},
    [REDTUNE_F64] = {DBL_MAX, 0x1p-1074},
    [REDTUNE_F16] = {65504, 0x1p-24},
    [REDTUNE_BF16] = {0x1.fep127, 0x1p-133},
};

/* The elements behind one output. */
typedef struct {
    const rt_call *call;
    const rt_reference *reference;
    redtune_dtype result_dtype;
    size_t index; /* of the output */
    size_t first, length, stride;
} run;

static inline double element(const run *r, size_t i)
{
    return rt_data_get(r->call->data, r->call->problem.dtype, r->first + i * r->stride);
}

/* Records an answer whose error is measured against scale. */
static void answer(const run *r, size_t index, wide value, wide scale)
{
    rt_exact *exact = &r->reference->values[index];
    double unit = (double)(scale * rt_dtypes[r->result_dtype].epsilon);
    double smallest = ranges[r->result_dtype].smallest;
    exact->high = (double)value;
    exact->low = isfinite(exact->high) ? (double)(value - exact->high) : 0;
    exact->unit = scale > 0 && unit < smallest ? smallest : unit;
}

typedef wide term_fn(wide x);

/* The sum of term(x - shift): short plain sums, added up with their roundings kept. */
static inline __attribute__((always_inline)) wide total(const run *r, term_fn *term, double shift)
{
    enum { BLOCK = 32 };
    wide sum = 0, lost = 0;
    for (size_t begin = 0; begin < r->length; begin += BLOCK) {
        wide part = 0;
        for (size_t i = begin, end = rt_min(begin + BLOCK, r->length); i < end; i++)
            part += term((wide)element(r, i) - shift);
        wide next = sum + part, taken = next - sum;
        lost += (sum - (next - taken)) + (part - taken);
        sum = next;
    }
    return isfinite(sum) ? sum + lost : sum;
}

static wide itself(wide x)
{
    return x;
}

static wide square(wide x)
{
    return x * x;
}

/* Ample for a float result, and several times as fast as expl. */
static wide double_exp(wide x)
{
    return x < -100 ? 0 : exp((double)x);
}

static wide wide_exp(wide x)
{
    return x < -100 ? 0 : expl(x);
}

/* The mean is centre + residual. No element is nearer to it than centre, so m2 cannot cancel. */
typedef struct {
    double centre;
    wide residual, m2;
} moments;

static moments moments_about(const run *r, wide mean)
{
    moments m = {.centre = (double)mean};
    m.residual = total(r, itself, m.centre) / r->length;
    m.m2 = total(r, square, m.centre) - m.residual * m.residual * r->length;
    return m;
}

/* sign is 1 for the largest and -1 for the smallest. */
static size_t extreme_index(const run *r, double sign)
{
    size_t at = 0;
    double best = -INFINITY;
    for (size_t i = 0; i < r->length; i++) {
        double x = sign * element(r, i);
        if (isnan(x))
            return i;
        if (x > best) {
            best = x;
            at = i;
        }
    }
    return at;
}

/* One function for each op in the registry, named reference_OP. */

static void reference_sum(const run *r)
{
    answer(r, r->index, total(r, itself, 0), total(r, fabsl, 0));
}

static void reference_mean(const run *r)
{
    answer(r, r->index, total(r, itself, 0) / r->length, total(r, fabsl, 0) / r->length);
}

static void reference_var_mean(const run *r)
{
    wide mean = total(r, itself, 0) / r->length, freedom = (wide)r->length - r->call->correction;
    wide variance = freedom > 0 ? moments_about(r, mean).m2 / freedom : NAN;
    answer(r, r->index, variance, variance);
    answer(r, r->reference->count + r->index, mean, total(r, fabsl, 0) / r->length);
}

static void reference_norm2(const run *r)
{
    wide norm = sqrtl(total(r, square, 0));
    answer(r, r->index, norm, norm);
}

static void reference_min(const run *r)
{
    answer(r, r->index, element(r, extreme_index(r, -1)), 0);
}

static void reference_max(const run *r)
{
    answer(r, r->index, element(r, extreme_index(r, 1)), 0);
}

static void reference_argmin(const run *r)
{
    answer(r, r->index, extreme_index(r, -1), 0);
}

static void reference_argmax(const run *r)
{
    answer(r, r->index, extreme_index(r, 1), 0);
}

static void reference_logsumexp(const run *r)
{
    double top = r->length ? element(r, extreme_index(r, 1)) : -INFINITY;
    wide value = top;
    if (isfinite(top))
        value += logl(total(r, r->result_dtype == REDTUNE_F64 ? wide_exp : double_exp, top));
    answer(r, r->index, value, fmaxl(1, fabsl(value)));
}

static void reference_group_norm(const run *r)
{
    const rt_call *call = r->call;
    const rt_shape *shape = &call->problem.shape;
    moments m = moments_about(r, total(r, itself, 0) / r->length);
    wide factor = 1 / sqrtl(m.m2 / r->length + call->eps);
    size_t channel = r->index % rt_max(call->groups, 1) * shape->length;
    for (size_t begin = 0; begin < r->length; begin += shape->inner, channel++) {
        wide weight = call->weight ? rt_data_get(call->weight, call->problem.dtype, channel) : 1;
        wide bias = call->bias ? rt_data_get(call->bias, call->problem.dtype, channel) : 0;
        for (size_t i = begin; i < begin + shape->inner; i++) {
            wide normal = ((wide)element(r, i) - m.centre - m.residual) * factor;
            wide size = fabsl(normal) > 1 ? fabsl(normal) : 1;
            answer(r, r->first + i, normal * weight + bias, size * fabsl(weight) + fabsl(bias));
        }
    }
}

static void compute_range(const void *context, size_t begin, size_t end)
{
#define REFERENCE(id, name, ...) reference_##name,
    static void (*const references[RT_OP_COUNT])(const run *) = {RT_OPS(REFERENCE)};
    run r = *(const run *)context;
    for (r.index = begin; r.index < end; r.index++) {
        r.first = r.index / r.stride * r.length * r.stride + r.index % r.stride;
        references[r.call->problem.op](&r);
    }
}

static size_t output_count(const rt_problem *problem)
{
    const rt_shape *shape = &problem->shape;
    bool is_map = rt_ops[problem->op].output == RT_OUTPUT_MAP;
    return is_map ? rt_shape_elements(shape) : shape->outer * shape->inner;
}

size_t rt_reference_bytes(const rt_problem *problem)
{
    size_t arrays = rt_ops[problem->op].output == RT_OUTPUT_PAIR ? 2 : 1;
    return rt_max(output_count(problem), 1) * arrays * sizeof(rt_exact);
}

bool rt_reference_compute(rt_reference *reference, const rt_call *call, int threads)
{
    const rt_problem *problem = &call->problem;
    *reference = (rt_reference){.problem = *problem,
                                .count = output_count(problem),
                                .values = malloc(rt_reference_bytes(problem))};
    if (!reference->values)
        return false;
    rt_shape runs = rt_reduced_runs(problem);
    run r = {.call = call,
             .reference = reference,
             .result_dtype = rt_result_dtype(problem),
             .length = runs.length,
             .stride = runs.inner};
    rt_parallel_for(threads, runs.outer * runs.inner, compute_range, &r);
    return true;
}

void rt_reference_free(rt_reference *reference)
{
    free(reference->values);
    reference->values = NULL;
}

static double distance(double got, const rt_exact *exact, double largest)
{
    if (isnan(got) || isnan(exact->high))
        return isnan(got) && isnan(exact->high) ? 0 : INFINITY;
    if (isinf(exact->high) || exact->unit == 0)
        return got == exact->high ? 0 : INFINITY;
    if (isfinite(got))
        return fabs(got - exact->high - exact->low) / exact->unit;
    /* An overflow is as good as the nearest value that overflows, where that is near at all. */
    double shortfall = largest - (got > 0 ? exact->high : -exact->high);
    return shortfall > largest / 2 ? INFINITY : fmax(shortfall, 0) / exact->unit;
}

static double array_error(const rt_reference *reference, const rt_exact *exact, const void *array,
                          bool never_negative)
{
    redtune_dtype dtype = rt_result_dtype(&reference->problem);
    bool indexes = rt_ops[reference->problem.op].output == RT_OUTPUT_INDEX;
    double worst = 0;
    for (size_t i = 0; array && i < reference->count; i++) {
        int64_t index = 0;
        if (indexes)
            memcpy(&index, (const char *)array + i * sizeof index, sizeof index);
        double got = indexes ? (double)index : rt_data_get(array, dtype, i);
        double error = distance(got, &exact[i], ranges[dtype].largest);
        if (isnan(error) || (never_negative && got < 0))
            return INFINITY;
        worst = error > worst ? error : worst;
    }
    return worst;
}

double rt_reference_error(const rt_reference *reference, const void *out, const void *mean)
{
    rt_op op = reference->problem.op;
    double error = array_error(reference, reference->values, out, op == RT_OP_VAR_MEAN);
    if (rt_ops[op].output != RT_OUTPUT_PAIR)
        return error;
    return fmax(error, array_error(reference, reference->values + reference->count, mean, false));
}

double rt_call_error(const rt_call *call)
{
    rt_reference reference;
    if (!rt_reference_compute(&reference, call, 1))
        return NAN;
    double error = rt_reference_error(&reference, call->out, call->mean);
    rt_reference_free(&reference);
    return error;
}
