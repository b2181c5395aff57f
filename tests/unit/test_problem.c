#include "unit.h"

#include "runtime/config.h"
#include "runtime/problem.h"

static void shapes_take_one_to_three_extents(void **state)
{
    (void)state;
    const char *cases[][2] = {{"7", "1x7x1"}, {"3X7", "3x7x1"}, {"3x7x2", "3x7x2"}};
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        rt_shape shape;
        rt_error error;
        char text[RT_SHAPE_TEXT_SIZE];
        assert_true(rt_shape_parse(cases[i][0], &shape, &error));
        assert_string_equal(rt_shape_format(&shape, text), cases[i][1]);
    }
}

static void bad_shapes_are_named(void **state)
{
    (void)state;
    const char *cases[] = {"",
                           "0",
                           "3x",
                           "x3",
                           "-1",
                           "1x2x3x4",
                           "1e6",
                           "4x 4",
                           "99999999999999999999",
                           "16777216x16777216x2"};
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        rt_shape shape;
        rt_error error;
        assert_false(rt_shape_parse(cases[i], &shape, &error));
        assert_contains(error.message, cases[i]);
    }
}

static void unknown_names_list_the_choices(void **state)
{
    (void)state;
    rt_op op;
    redtune_dtype dtype;
    rt_error error;
    assert_true(rt_op_parse("Var_Mean", &op, &error));
    assert_int_equal(op, RT_OP_VAR_MEAN);
    assert_false(rt_op_parse("median", &op, &error));
    assert_contains(error.message, "'median'; choose from sum, mean, var_mean");
    assert_false(rt_dtype_parse("i8", &dtype, &error));
    assert_contains(error.message, "'i8'; choose from f32, f64, f16, bf16");
}

static void configs_round_trip(void **state)
{
    (void)state;
    rt_named_config config;
    rt_error error;
    char text[RT_CONFIG_TEXT_SIZE];
    assert_true(rt_config_parse("CHUNK256_Threads2_AVX2_wide", &config, &error));
    assert_string_equal(rt_config_format(&config, text), "chunk256_threads2_avx2_wide");
    const char *bad[] = {"", "chunk0_threads1_a", "chunk1_threads1_", "chunk1_threads99999_a",
                         "chunk1_threads1_=a"};
    for (size_t i = 0; i < RT_COUNT(bad); i++)
        assert_false(rt_config_parse(bad[i], &config, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_take_one_to_three_extents),
        cmocka_unit_test(bad_shapes_are_named),
        cmocka_unit_test(unknown_names_list_the_choices),
        cmocka_unit_test(configs_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
