/* The library inside somebody's program: threads, fork, bad arguments, and data in pieces. */
#include "base/util.h"
#include "unit.h"

#include "base/random.h"
#include "tune/data.h"
#include "tune/reference.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH = 300007 };
static float data[LENGTH], expected;
static const redtune_array input = {data, REDTUNE_F32, 1, LENGTH, 1};

static int set_up(void **state)
{
    (void)state;
    rt_data_fill(data, &(rt_problem){.shape = {1, LENGTH, 1}}, RT_DATA_OFFSET, 1, 1);
    return redtune_var_mean(input, 1, &expected, NULL, &(redtune_config){.threads = 1});
}

static bool agrees(void)
{
    float var = 0;
    return redtune_var_mean(input, 1, &var, NULL, &(redtune_config){.threads = 3}) == REDTUNE_OK &&
           var == expected;
}

static void *reduce_and_fail(void *right)
{
    *(bool *)right = redtune_last_error()[0] == '\0';
    for (int i = 0; i < 5; i++)
        *(bool *)right &= agrees() && redtune_sum(input, NULL, NULL) == REDTUNE_INVALID_ARGUMENT;
    return NULL;
}

static void threads_share_it_and_keep_their_own_errors(void **state)
{
    (void)state;
    pthread_t threads[6];
    bool right[RT_COUNT(threads)];
    for (size_t i = 0; i < RT_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, reduce_and_fail, &right[i]), 0);
    for (size_t i = 0; i < RT_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_true(right[i]);
    }
}

static void it_works_inside_a_parallel_region(void **state)
{
    (void)state;
    int right = 0;
#pragma omp parallel for num_threads(3) reduction(+ : right)
    for (int i = 0; i < 6; i++)
        right += agrees();
    assert_int_equal(right, 6);
}

static void it_works_on_both_sides_of_a_fork(void **state)
{
    (void)state;
    assert_true(agrees());
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!agrees());
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(agrees());
}

#define assert_refused(call, cause)                                                                \
    do {                                                                                           \
        assert_int_equal(call, REDTUNE_INVALID_ARGUMENT);                                          \
        assert_contains(redtune_last_error(), cause);                                              \
    } while (0)

static void bad_arguments_are_named_and_write_nothing(void **state)
{
    (void)state;
    float out = 7;
    const size_t huge = (size_t)1 << 40;
    assert_refused(redtune_sum((redtune_array){NULL, REDTUNE_F32, 1, 4, 1}, &out, NULL),
                   "data is NULL");
    assert_refused(redtune_sum((redtune_array){data, 9, 1, 4, 1}, &out, NULL), "dtype 9");
    assert_refused(redtune_sum((redtune_array){data, REDTUNE_F32, huge, huge, 1}, &out, NULL),
                   "2^48");
    assert_refused(redtune_argmax((redtune_array){data, REDTUNE_F32, 1, 0, 1}, &out, NULL),
                   "length is 0");
    assert_refused(redtune_var_mean(input, 1, NULL, NULL, NULL), "output is NULL");
    assert_refused(redtune_var_mean(input, NAN, &out, NULL, NULL), "correction");
    assert_refused(redtune_sum(input, &out, &(redtune_config){.threads = -1}), "threads is -1");
    assert_refused(redtune_sum(input, &out, &(redtune_config){.chunk = huge}), "chunk");
    assert_refused(redtune_sum(input, &out, &(redtune_config){.variant = "welford"}),
                   "choose from portable");
    assert_refused(redtune_group_norm(input, 0, NULL, NULL, 0, &out, NULL), "0 groups");
    assert_refused(redtune_group_norm(input, 2, NULL, NULL, 0, &out, NULL), "do not divide");
    assert_refused(redtune_group_norm(input, 1, NULL, NULL, -1, &out, NULL), "eps is -1");
    assert_true(out == 7);
}

static void group_norm_gives_each_channel_its_weight(void **state)
{
    (void)state;
    /* 2 x 4 x 2 in two groups, each of which is two pairs of mean - 1 and mean + 1. */
    const double x[] = {0, 2, 2, 0, 5, 7, 5, 7, 9, 7, 9, 7, -1, 1, 1, -1};
    const double weight[] = {1, 2, 3, 4}, bias[] = {10, 20, 30, 40};
    const double right[] = {9, 11, 22, 18, 27, 33, 36, 44, 11, 9, 22, 18, 27, 33, 44, 36};
    double out[RT_COUNT(x)];
    assert_int_equal(
        redtune_group_norm((redtune_array){x, REDTUNE_F64, 2, 4, 2}, 2, weight, bias, 0, out, NULL),
        REDTUNE_OK);
    assert_memory_equal(out, right, sizeof out);
}

static void moments_in_pieces_match_the_whole(void **state)
{
    (void)state;
    enum { ROWS = 40000, COLUMNS = 3 };
    static double values[ROWS][COLUMNS];
    for (rt_data_kind kind = 0; kind < RT_DATA_COUNT; kind++) {
        double var[COLUMNS], mean[COLUMNS];
        rt_call call = {.problem = {RT_OP_VAR_MEAN, REDTUNE_F64, {1, ROWS, COLUMNS}},
                        .data = values,
                        .out = var,
                        .mean = mean,
                        .correction = 1};
        rt_data_fill(values, &call.problem, kind, 2, 1);
        redtune_moments halves[2][COLUMNS] = {0};
        uint64_t random = kind;
        for (size_t row = 0, rows; row < ROWS; row += rows) {
            /* Thousands of tiny pieces, empty ones among them, and then long ones. */
            rows = rt_min(rt_random(&random) % (row < ROWS / 2 ? 4 : 9000), ROWS - row);
            redtune_array piece = {values[row], REDTUNE_F64, 1, rows, COLUMNS};
            assert_int_equal(redtune_moments_update(halves[row % 2], piece, NULL), REDTUNE_OK);
        }
        for (size_t column = 0; column < COLUMNS; column++) {
            redtune_moments whole = redtune_moments_merge(halves[0][column], halves[1][column]);
            assert_int_equal(whole.count, ROWS);
            var[column] = redtune_moments_variance(whole, 1);
            mean[column] = whole.mean;
        }
        assert_true(rt_call_error(&call) <= RT_DEFAULT_TOLERANCE);
    }
    assert_true(isnan(redtune_moments_variance((redtune_moments){0}, 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_it_and_keep_their_own_errors),
        cmocka_unit_test(it_works_inside_a_parallel_region),
        cmocka_unit_test(it_works_on_both_sides_of_a_fork),
        cmocka_unit_test(bad_arguments_are_named_and_write_nothing),
        cmocka_unit_test(group_norm_gives_each_channel_its_weight),
        cmocka_unit_test(moments_in_pieces_match_the_whole),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
