/* The reference against MPFR, the accuracy table's special cases, and the data generators. */
#include "unit.h"

#include "base/util.h"
#include "tune/data.h"
#include "tune/reference.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { BITS = 400, LENGTH = 333, INNER = 2, ELEMENTS = 2 * LENGTH * INNER };

static void assert_near(const rt_exact *exact, mpfr_t truth)
{
    MPFR_DECL_INIT(gap, BITS);
    mpfr_sub_d(gap, truth, exact->high, MPFR_RNDN);
    mpfr_sub_d(gap, gap, exact->low, MPFR_RNDN);
    double error = fabs(mpfr_get_d(gap, MPFR_RNDN));
    if (!(error <= exact->unit / 50))
        fail_msg("%.17g is off by %g, with a unit of %g", exact->high, error, exact->unit);
}

/* The sum of (x - shift) to the power, or of exp(x - shift) for power 0. */
static void sum_terms(mpfr_t sum, const double *x, size_t count, mpfr_t shift, unsigned power)
{
    MPFR_DECL_INIT(term, BITS);
    mpfr_set_zero(sum, 1);
    for (size_t i = 0; i < count; i++) {
        mpfr_d_sub(term, x[i], shift, MPFR_RNDN);
        if (power)
            mpfr_pow_ui(term, term, power, MPFR_RNDN);
        else
            mpfr_exp(term, term, MPFR_RNDN);
        mpfr_add(sum, sum, term, MPFR_RNDN);
    }
}

/* Checks the last output, or for group_norm the last element, against the run x behind it. */
static void check_last(const rt_reference *reference, const double *x, size_t count)
{
    MPFR_DECL_INIT(truth, BITS);
    MPFR_DECL_INIT(mean, BITS);
    MPFR_DECL_INIT(shift, BITS);
    size_t top = 0, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        top = x[i] > x[top] ? i : top;
        bottom = x[i] < x[bottom] ? i : bottom;
    }
    mpfr_set_zero(shift, 1);
    sum_terms(truth, x, count, shift, 1);
    mpfr_div_ui(mean, truth, count, MPFR_RNDN);
    rt_op op = reference->problem.op;
    if (op == RT_OP_MEAN) {
        mpfr_set(truth, mean, MPFR_RNDN);
    } else if (op == RT_OP_VAR_MEAN) {
        assert_near(&reference->values[2 * reference->count - 1], mean);
        sum_terms(truth, x, count, mean, 2);
        mpfr_div_ui(truth, truth, count - 1, MPFR_RNDN);
    } else if (op == RT_OP_NORM2) {
        sum_terms(truth, x, count, shift, 2);
        mpfr_sqrt(truth, truth, MPFR_RNDN);
    } else if (op == RT_OP_MIN || op == RT_OP_MAX) {
        mpfr_set_d(truth, x[op == RT_OP_MAX ? top : bottom], MPFR_RNDN);
    } else if (op == RT_OP_ARGMIN || op == RT_OP_ARGMAX) {
        mpfr_set_ui(truth, op == RT_OP_ARGMAX ? top : bottom, MPFR_RNDN);
    } else if (op == RT_OP_LOGSUMEXP) {
        mpfr_set_d(shift, x[top], MPFR_RNDN);
        sum_terms(truth, x, count, shift, 0);
        mpfr_log(truth, truth, MPFR_RNDN);
        mpfr_add(truth, truth, shift, MPFR_RNDN);
    } else if (op == RT_OP_GROUP_NORM) {
        sum_terms(truth, x, count, mean, 2);
        mpfr_div_ui(truth, truth, count, MPFR_RNDN);
        mpfr_add_d(truth, truth, 1e-5, MPFR_RNDN);
        mpfr_sqrt(truth, truth, MPFR_RNDN);
        mpfr_d_sub(mean, x[count - 1], mean, MPFR_RNDN);
        mpfr_div(truth, mean, truth, MPFR_RNDN);
    }
    assert_near(&reference->values[reference->count - 1], truth);
}

static void check_problem(const rt_problem *problem, rt_data_kind kind)
{
    static double data[ELEMENTS], x[ELEMENTS];
    rt_data_fill(data, problem, kind, 7, 1);
    rt_call call = {.problem = *problem, .data = data, .correction = 1, .eps = 1e-5};
    rt_reference reference;
    assert_true(rt_reference_compute(&reference, &call, 1));
    rt_shape runs = rt_reduced_runs(problem);
    for (size_t i = 0; i < runs.length; i++)
        x[i] = rt_data_get(data, problem->dtype, ELEMENTS / 2 + (i + 1) * runs.inner - 1);
    check_last(&reference, x, runs.length);
    rt_reference_free(&reference);
}

static void agrees_with_mpfr(void **state)
{
    (void)state;
    for (rt_op op = 0; op < RT_OP_COUNT; op++)
        for (int dtype = 0; dtype < RT_DTYPE_COUNT; dtype++)
            for (rt_data_kind kind = 0; kind < RT_DATA_COUNT; kind++)
                check_problem(&(rt_problem){op, dtype, {2, LENGTH, INNER}}, kind);
    mpfr_free_cache();
}

static double error_of(rt_op op, const double *x, size_t count, double got)
{
    rt_call call = {.problem = {op, REDTUNE_F64, {1, count, 1}}, .data = x, .out = &got};
    return rt_call_error(&call);
}

#define ERROR_OF(op, got, ...)                                                                     \
    error_of(RT_OP_##op, (double[]){__VA_ARGS__}, RT_COUNT(((double[]){__VA_ARGS__})), got)

static void errors_follow_the_table(void **state)
{
    (void)state;
    assert_true(ERROR_OF(SUM, 4 * DBL_EPSILON, 1, -1) == 2);
    assert_true(ERROR_OF(MEAN, 4 * DBL_EPSILON, 1, -1) == 4);
    assert_true(ERROR_OF(VAR_MEAN, 1 + 3 * DBL_EPSILON, 1e15 + 1, 1e15 - 1) == 3);
    assert_true(ERROR_OF(LOGSUMEXP, DBL_EPSILON, 0, -INFINITY) == 1);
    assert_true(ERROR_OF(NORM2, 2e200, 1e200, 1e200, 1e200, 1e200) < 0.01);
    assert_true(ERROR_OF(NORM2, 0, 1e-200, 1e-200) > 1e15);
    assert_true(ERROR_OF(MEAN, 0, 0x1p-1074, 0) <= 1);
}

static void special_values_must_match(void **state)
{
    (void)state;
    assert_true(ERROR_OF(VAR_MEAN, 0, 271.46, 271.46, 271.46) == 0);
    assert_true(isinf(ERROR_OF(VAR_MEAN, 0x1p-1074, 271.46, 271.46, 271.46)));
    assert_true(isinf(ERROR_OF(VAR_MEAN, -0x1p-1074, 0, 1e-300)));
    assert_true(ERROR_OF(MEAN, INFINITY, 1, INFINITY, 2) == 0);
    assert_true(isinf(ERROR_OF(MEAN, NAN, 1, INFINITY, 2)));
    assert_true(ERROR_OF(MAX, NAN, NAN, 42) == 0);
    assert_true(isinf(ERROR_OF(MAX, 42, NAN, 42)));
    assert_true(ERROR_OF(LOGSUMEXP, -INFINITY, -INFINITY, -INFINITY) == 0);
    assert_true(ERROR_OF(SUM, INFINITY, DBL_MAX, DBL_MAX) == 0);
    assert_true(isinf(ERROR_OF(SUM, INFINITY, DBL_MAX, DBL_MAX, -DBL_MAX, -DBL_MAX)));
    assert_true(error_of(RT_OP_SUM, NULL, 0, 0) == 0);
    assert_true(error_of(RT_OP_MEAN, NULL, 0, NAN) == 0);
}

static void data_is_finite_and_the_same_on_any_threads(void **state)
{
    (void)state;
    static double one[ELEMENTS], three[ELEMENTS];
    for (int dtype = 0; dtype < RT_DTYPE_COUNT; dtype++) {
        for (rt_data_kind kind = 0; kind < RT_DATA_COUNT; kind++) {
            rt_problem problem = {RT_OP_VAR_MEAN, dtype, {2, LENGTH, INNER}};
            rt_data_fill(one, &problem, kind, 1, 1);
            rt_data_fill(three, &problem, kind, 1, kind == RT_DATA_RAMP ? 3 : 1);
            assert_memory_equal(one, three, rt_input_bytes(&problem));
            for (size_t i = 0; i < ELEMENTS; i++)
                assert_true(isfinite(rt_data_get(one, dtype, i)));
        }
    }
}

static void absorption_defeats_a_running_sum(void **state)
{
    (void)state;
    float data[LENGTH], sum = 0;
    rt_call call = {.problem = {RT_OP_SUM, REDTUNE_F32, {1, LENGTH, 1}}, .data = data, .out = &sum};
    rt_data_fill(data, &call.problem, RT_DATA_ABSORPTION, 1, 1);
    for (size_t i = 0; i < LENGTH; i++)
        sum += data[i];
    assert_true(rt_call_error(&call) > 0.48 * LENGTH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_mpfr),
        cmocka_unit_test(errors_follow_the_table),
        cmocka_unit_test(special_values_must_match),
        cmocka_unit_test(data_is_finite_and_the_same_on_any_threads),
        cmocka_unit_test(absorption_defeats_a_running_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
