#include "base/random.h"
#include "runtime/nearest.h"
#include "unit.h"

#include <math.h>

static const rt_resources modest = {RT_ISA_PORTABLE, 4, 4, 1 << 19, 1 << 23};

static rt_tuned result(rt_shape shape, size_t chunk, double time_ns, int64_t id)
{
    return (rt_tuned){{RT_OP_SUM, REDTUNE_F32, shape}, {chunk, 3, "portable"}, time_ns, id};
}

/* The id of the result that a sum of this shape gets; -1 for the default. */
static int64_t chosen(const rt_index *index, rt_shape shape)
{
    rt_choice choice = rt_choose(index, &(rt_problem){RT_OP_SUM, REDTUNE_F32, shape}, &modest);
    assert_int_equal(choice.source == REDTUNE_SOURCE_DEFAULT, choice.from == NULL);
    if (!choice.from)
        return -1;
    bool same = memcmp(&shape, &choice.from->problem.shape, sizeof shape) == 0;
    assert_int_equal(choice.source, same ? REDTUNE_SOURCE_TUNED : REDTUNE_SOURCE_NEAREST);
    assert_int_equal(choice.config.chunk, choice.from->config.chunk);
    return choice.from->id;
}

static void shapes_within_a_factor_of_two_borrow(void **state)
{
    (void)state;
    rt_tuned one = result((rt_shape){6, 60000, 1}, 16, 1, 7);
    rt_index *index = rt_index_build(&one, 1);
    assert_int_equal(chosen(index, (rt_shape){6, 60000, 1}), 7);
    assert_int_equal(chosen(index, (rt_shape){6, 120000, 1}), 7);
    assert_int_equal(chosen(index, (rt_shape){12, 30000, 1}), 7);
    assert_int_equal(chosen(index, (rt_shape){6, 120001, 1}), -1);
    assert_int_equal(chosen(index, (rt_shape){9, 90000, 1}), -1);
    assert_int_equal(chosen(index, (rt_shape){6, 30000, 2}), -1);
    assert_int_equal(chosen(index, (rt_shape){6, 0, 1}), -1);
    assert_null(
        rt_choose(index, &(rt_problem){RT_OP_SUM, REDTUNE_F64, {6, 60000, 1}}, &modest).from);
    assert_null(
        rt_choose(index, &(rt_problem){RT_OP_MEAN, REDTUNE_F32, {6, 60000, 1}}, &modest).from);
    rt_index_free(index);
}

static void an_unsafe_config_is_never_lent(void **state)
{
    (void)state;
    rt_tuned results[] = {result((rt_shape){1, 1 << 20, 1}, 1 << 16, 1, 0),
                          result((rt_shape){1, 1 << 10, 1}, 16, 1, 1)};
    strcpy(results[1].config.variant, "from_the_future");
    rt_index *index = rt_index_build(results, RT_COUNT(results));
    for (int64_t i = 0; i < 2; i++) {
        rt_shape shape = results[i].problem.shape;
        assert_int_equal(chosen(index, shape), i);
        shape.length++;
        assert_int_equal(chosen(index, shape), -1);
    }
    rt_index_free(index);
}

static void of_two_results_the_faster_or_first_is_kept(void **state)
{
    (void)state;
    rt_shape shape = {1, 4096, 1};
    rt_tuned results[] = {result(shape, 16, 5, 0), result(shape, 16, 3, 1),
                          result(shape, 16, 3, 2)};
    rt_index *index = rt_index_build(results, RT_COUNT(results));
    assert_int_equal(chosen(index, shape), 1);
    rt_index_free(index);
    index = rt_index_build(NULL, 0);
    assert_int_equal(chosen(index, shape), -1);
    rt_index_free(index);
}

static rt_shape random_shape(uint64_t *seed)
{
    return (rt_shape){(size_t)exp2(8 * rt_random_unit(seed)),
                      (size_t)exp2(20 * rt_random_unit(seed)),
                      rt_random(seed) % 2 ? 1 : (size_t)exp2(10 * rt_random_unit(seed))};
}

/* As nearest.h defines it; infinity if the two are not near. */
static double ratio(const rt_problem *a, const rt_problem *b)
{
    double parts[] = {(double)a->shape.outer / (double)b->shape.outer,
                      (double)a->shape.length / (double)b->shape.length,
                      (double)a->shape.inner / (double)b->shape.inner};
    double growth = 1, shrinkage = 1;
    for (size_t i = 0; i < RT_COUNT(parts); i++) {
        growth *= fmax(1, parts[i]);
        shrinkage *= fmax(1, 1 / parts[i]);
    }
    bool near = fmax(growth, shrinkage) < RT_NEAR_RATIO + 1e-9;
    return near && rt_layout_class(a) == rt_layout_class(b) ? growth * shrinkage : INFINITY;
}

static void the_tree_agrees_with_a_scan(void **state)
{
    (void)state;
    uint64_t seed = 1;
    static rt_tuned results[1500];
    for (size_t i = 0; i < RT_COUNT(results); i++)
        results[i] = result(random_shape(&seed), 1, 1, (int64_t)i);
    rt_index *index = rt_index_build(results, RT_COUNT(results));
    int borrowed = 0;
    for (int query = 0; query < 1000; query++) {
        rt_problem problem = {RT_OP_SUM, REDTUNE_F32, random_shape(&seed)};
        double least = INFINITY;
        for (size_t i = 0; i < RT_COUNT(results); i++)
            least = fmin(least, ratio(&problem, &results[i].problem));
        int64_t id = chosen(index, problem.shape);
        assert_int_equal(id < 0, isinf(least));
        assert_true(id < 0 || ratio(&problem, &results[id].problem) < least * (1 + 1e-6));
        borrowed += id >= 0;
    }
    assert_in_range(borrowed, 200, 950);
    rt_index_free(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_within_a_factor_of_two_borrow),
        cmocka_unit_test(an_unsafe_config_is_never_lent),
        cmocka_unit_test(of_two_results_the_faster_or_first_is_kept),
        cmocka_unit_test(the_tree_agrees_with_a_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
