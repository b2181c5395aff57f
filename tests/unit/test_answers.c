/* Inputs on which other libraries go wrong, and the documented answers at the edges. */
#include "unit.h"

#include "base/util.h"
#include "tune/data.h"
#include "tune/reference.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef redtune_status reduction(redtune_array x, void *out, const redtune_config *config);

#define ROW(...)                                                                                   \
    ((redtune_array){(float[]){__VA_ARGS__}, REDTUNE_F32, 1, RT_COUNT(((float[]){__VA_ARGS__})), 1})
#define assert_near(got, expected) assert_true(fabs((got) - (expected)) <= 8 * 0x1p-23 * (expected))

static redtune_status variance(redtune_array x, void *out, const redtune_config *config)
{
    return redtune_var_mean(x, 1, out, NULL, config);
}

static redtune_status mean_beside_variance(redtune_array x, void *out, const redtune_config *config)
{
    return redtune_var_mean(x, 1, NULL, out, config);
}

/* The last of at most two outputs. */
static double value(reduction *op, redtune_array x)
{
    double out[2];
    assert_int_equal(op(x, out, NULL), REDTUNE_OK);
    return rt_data_get(out, x.dtype == REDTUNE_F64 ? x.dtype : REDTUNE_F32, x.inner - 1);
}

static int64_t place(reduction *op, redtune_array x)
{
    int64_t index;
    assert_int_equal(op(x, &index, NULL), REDTUNE_OK);
    return index;
}

enum { TILE = 4 << 20 };

static size_t mapped_bytes(redtune_array x)
{
    return rt_round_up(x.length * x.inner * rt_dtypes[x.dtype].size, TILE);
}

/* Any number of copies in little memory: one tile, mapped again and again. It may be written. */
static redtune_array copies(double of, redtune_dtype dtype, size_t length, size_t inner)
{
    static char tile[TILE];
    redtune_array x = {NULL, dtype, 1, length, inner};
    for (size_t i = 0; i < rt_min(length * inner, TILE / rt_dtypes[dtype].size); i++)
        rt_data_set(tile, dtype, i, of);
    int file = memfd_create("tile", 0);
    assert_int_equal(write(file, tile, TILE), TILE);
    char *data = mmap(NULL, mapped_bytes(x), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t at = 0; at < mapped_bytes(x); at += TILE)
        assert_ptr_equal(mmap(data + at, TILE, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0),
                         data + at);
    close(file);
    x.data = data;
    return x;
}

static double of_copies(reduction *op, double of, redtune_dtype dtype, size_t length, size_t inner)
{
    redtune_array x = copies(of, dtype, length, inner);
    double answer = value(op, x);
    munmap((void *)x.data, mapped_bytes(x));
    return answer;
}

static void check_variance(redtune_dtype dtype, rt_shape shape, double offset, double scale)
{
    float var[4];
    rt_call call = {.problem = {RT_OP_VAR_MEAN, dtype, shape}, .out = var, .correction = 1};
    void *data = malloc(rt_input_bytes(&call.problem));
    rt_data_fill(data, &call.problem, RT_DATA_NORMAL, 1, 1);
    for (size_t i = 0; i < rt_shape_elements(&shape); i++)
        rt_data_set(data, dtype, i, offset + scale * rt_data_get(data, dtype, i));
    call.data = data;
    assert_int_equal(
        variance((redtune_array){data, dtype, shape.outer, shape.length, 1}, var, NULL),
        REDTUNE_OK);
    assert_true(rt_call_error(&call) <= RT_DEFAULT_TOLERANCE);
    assert_true(fabs(var[0] / (scale * scale) - 1) < 0.05);
    free(data);
}

static void variance_survives_offsets_and_half_precision(void **state)
{
    (void)state;
    check_variance(REDTUNE_F32, (rt_shape){4, 32768, 1}, 100, 0.01);
    check_variance(REDTUNE_F32, (rt_shape){1, 1 << 24, 1}, 1e6, 1);
    check_variance(REDTUNE_F16, (rt_shape){1, 100000, 1}, 0, 1);
}

static void check_normalises_to_zeros(double constant, size_t length)
{
    redtune_array x = copies(constant, REDTUNE_F32, length, 1);
    float *row = (float *)x.data;
    assert_int_equal(redtune_group_norm(x, 1, NULL, NULL, 1e-5, row, NULL), REDTUNE_OK);
    for (size_t i = 0; i < length; i++)
        assert_true(row[i] == 0);
    munmap(row, mapped_bytes(x));
}

static void constants_do_not_drift(void **state)
{
    (void)state;
    assert_true(of_copies(variance, 271.46, REDTUNE_F32, 150000, 1) == 0);
    assert_true(of_copies(redtune_mean, 1, REDTUNE_F32, 1 << 25, 1) == 1);
    assert_true(of_copies(redtune_mean, 1, REDTUNE_F32, 20000000, 2) == 1);
    assert_true(of_copies(redtune_mean, 1, REDTUNE_F16, 100000, 1) == 1);
    assert_true(of_copies(redtune_norm2, 1, REDTUNE_F32, 100000000, 1) == 10000);

    check_normalises_to_zeros(1234, 256);
    check_normalises_to_zeros(1e-3, 16385);
    check_normalises_to_zeros(1e-9, 64);
}

/* One large term, and a term just under half its ulp at each addition that it passes through. */
static void check_every_rounding_lost(size_t length, float large, float small)
{
    static const size_t places[] = {128, 257, 258, 260, 264, 272, 288,
                                    320, 352, 384, 416, 448, 480};
    const float background = -63 * 0x1p-30F;
    float row[2048], var, mean;
    for (size_t i = 0; i < length; i++)
        row[i] = background;
    for (size_t i = 0; i < RT_COUNT(places); i++)
        row[places[i]] += small;
    row[length / 32 * 32] += small;
    row[256] = large;
    rt_call call = {.problem = {RT_OP_VAR_MEAN, REDTUNE_F32, {1, length, 1}},
                    .data = row,
                    .out = &var,
                    .mean = &mean};
    assert_int_equal(
        redtune_var_mean((redtune_array){row, REDTUNE_F32, 1, length, 1}, 0, &var, &mean, NULL),
        REDTUNE_OK);
    assert_true(rt_call_error(&call) <= RT_DEFAULT_TOLERANCE);
}

static void the_worst_roundings_stay_within_the_bound(void **state)
{
    (void)state;
    check_every_rounding_lost(520, 0x1.04907p0F, 0.999F * 0x1p-12F);
    check_every_rounding_lost(2023, 0x1.00735cp0F, 0.999F * 0x1p-24F);
}

static void answers_that_fit_are_not_lost_on_the_way(void **state)
{
    (void)state;
    assert_true(of_copies(redtune_norm2, 1e200, REDTUNE_F64, 4, 1) == 2e200);
    assert_true(of_copies(redtune_norm2, 1e-200, REDTUNE_F64, 4, 1) == 2e-200);
    assert_true(value(redtune_sum, ROW(3e38F, 3e38F, -3e38F)) == 3e38F);
    assert_true(value(redtune_mean, ROW(3e38F, 3e38F)) == 3e38F);
    assert_near(value(variance, ROW(-1.5e19F, 0, 1.5e19F)), 2.25e38);
    assert_near(value(redtune_logsumexp, ROW(1000, 1000)), 1000 + M_LN2);
}

static void nan_wins_and_the_first_index_wins_a_tie(void **state)
{
    (void)state;
    assert_true(isnan(value(redtune_max, ROW(NAN, NAN, NAN, 42))));
    assert_true(isnan(value(redtune_min, ROW(42, NAN))));
    assert_int_equal(place(redtune_argmax, ROW(3, NAN, 1, 5)), 1);
    assert_int_equal(place(redtune_argmin, ROW(3, 1, NAN, NAN)), 2);
    assert_int_equal(place(redtune_argmax, ROW(1, 5, 5, 2)), 1);
    assert_int_equal(place(redtune_argmax, ROW(-0.0F, 0)), 0);
    assert_int_equal(place(redtune_argmax, ROW(-INFINITY, -INFINITY)), 0);
}

static void infinities_have_their_documented_answers(void **state)
{
    (void)state;
    assert_true(value(redtune_logsumexp, ROW(-INFINITY, -INFINITY)) == -INFINITY);
    assert_true(value(redtune_logsumexp, ROW(-INFINITY, 2)) == 2);
    assert_true(value(redtune_logsumexp, ROW(INFINITY, -INFINITY)) == INFINITY);
    assert_true(value(redtune_mean, ROW(1, INFINITY, 2)) == INFINITY);
    assert_true(value(mean_beside_variance, ROW(1, INFINITY, 2)) == INFINITY);
    assert_true(isnan(value(variance, ROW(1, INFINITY, 2))));
    assert_true(isnan(value(redtune_sum, ROW(INFINITY, -INFINITY))));
    assert_true(value(redtune_norm2, ROW(1, -INFINITY)) == INFINITY);
    assert_true(value(redtune_max, ROW(-INFINITY, INFINITY)) == INFINITY);
}

static void too_little_input_has_its_documented_answers(void **state)
{
    (void)state;
    for (size_t inner = 1; inner <= 2; inner++) {
        redtune_array nothing = {NULL, REDTUNE_F32, 1, 0, inner};
        assert_true(value(redtune_sum, nothing) == 0);
        assert_true(value(redtune_norm2, nothing) == 0);
        assert_true(value(redtune_logsumexp, nothing) == -INFINITY);
        assert_true(isnan(value(redtune_mean, nothing)));
        assert_true(isnan(value(variance, nothing)));
        assert_true(isnan(value(mean_beside_variance, nothing)));
        assert_int_equal(redtune_group_norm(nothing, 1, NULL, NULL, 0, NULL, NULL), REDTUNE_OK);
    }
    assert_true(isnan(value(variance, ROW(3))));
    assert_true(value(mean_beside_variance, ROW(3)) == 3);
    float var;
    assert_int_equal(redtune_var_mean(ROW(1, 2), 2.5, &var, NULL, NULL), REDTUNE_OK);
    assert_true(isnan(var));
    assert_int_equal(redtune_max((redtune_array){NULL, REDTUNE_F32, 0, 5, 1}, NULL, NULL),
                     REDTUNE_OK);
}

static void counts_past_2_to_the_31(void **state)
{
    (void)state;
    const size_t length = (1ULL << 31) + 1001, peak = length - 7;
    redtune_array x = copies(1, REDTUNE_BF16, length, 1);
    rt_data_set((void *)x.data, x.dtype, peak, 65536);
    assert_int_equal(place(redtune_argmax, x), peak);
    float var, mean;
    assert_int_equal(redtune_var_mean(x, 1, &var, &mean, NULL), REDTUNE_OK);
    assert_near(var, 65535.0 * 65535 / (double)length);
    assert_near(mean, 1 + 65535.0 / (double)length);
    munmap((void *)x.data, mapped_bytes(x));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variance_survives_offsets_and_half_precision),
        cmocka_unit_test(constants_do_not_drift),
        cmocka_unit_test(the_worst_roundings_stay_within_the_bound),
        cmocka_unit_test(answers_that_fit_are_not_lost_on_the_way),
        cmocka_unit_test(nan_wins_and_the_first_index_wins_a_tie),
        cmocka_unit_test(infinities_have_their_documented_answers),
        cmocka_unit_test(too_little_input_has_its_documented_answers),
        cmocka_unit_test(counts_past_2_to_the_31),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
