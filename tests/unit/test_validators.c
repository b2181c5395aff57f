#include "runtime/validators.h"
#include "unit.h"

static rt_validators pair(const char *key, const char *value, const char *key2, const char *value2)
{
    rt_validators validators = {0};
    rt_error error;
    assert_true(rt_validators_add(&validators, key, value, &error));
    assert_true(rt_validators_add(&validators, key2, value2, &error));
    return validators;
}

static void the_fingerprint_is_fixed_and_ignores_order_and_case(void **state)
{
    (void)state;
    rt_validators a = pair("ISA", "avx2", "CPU_MODEL", "AMD EPYC");
    rt_validators b = pair("cpu_model", " amd  epyc", "isa", "AVX2");
    char text[RT_FINGERPRINT_SIZE];
    assert_string_equal(rt_validators_fingerprint(&a, text), "mc9b12f817b6e5c46");
    assert_string_equal(rt_validators_fingerprint(&b, text), "mc9b12f817b6e5c46");
    assert_int_equal(rt_validators_diff(&a, &b, NULL), 0);
}

static void values_are_safe_in_a_spreadsheet(void **state)
{
    (void)state;
    rt_validators made = pair("A", " \t=cmd|'/c calc'!A1", "B", "POWER8, \"altivec\";\n");
    assert_string_equal(rt_validators_get(&made, "A"), "_=cmd| /c calc !A1");
    assert_string_equal(rt_validators_get(&made, "B"), "POWER8 altivec");
    rt_error error;
    assert_false(rt_validators_add(&made, "=A", "x", &error));
    assert_false(rt_validators_add(&made, "C", " , ", &error));
    assert_false(rt_validators_add(&made, "B", "other", &error));
    assert_contains(error.message, "B is both");
}

static void a_mismatch_names_each_key_and_both_values(void **state)
{
    (void)state;
    rt_validators stored = pair("ISA", "avx512", "OLD", "x"), here = pair("ISA", "avx2", "A", "y");
    rt_error error;
    assert_false(rt_validators_match(&stored, &here, &error));
    assert_string_equal(error.message,
                        "validator mismatch: A is absent in the results and 'y' here; "
                        "ISA is 'avx512' in the results and 'avx2' here; "
                        "OLD is 'x' in the results and absent here");
}

static void resources_survive_the_trip_through_text(void **state)
{
    (void)state;
    rt_machine machine = {
        .isa = RT_ISA_NEON,
        .usable_cpus = 384,
        .usable_cores = 192,
        .caches = {{32 << 10, 192, 0}, {1 << 20, 192, 0}, {32 << 20, 24, 768 << 20}},
    };
    rt_validators validators;
    rt_validators_of(&machine, &validators);
    assert_int_equal(validators.count, 7);
    rt_resources found = rt_validators_resources(&validators);
    assert_true(found.isa == RT_ISA_NEON && found.usable_cpus == 384 && found.usable_cores == 192);
    assert_true(found.l2_bytes == 1 << 20 && found.cache_bytes == 768 << 20);

    found = rt_validators_resources(&(rt_validators){0});
    assert_true(found.isa == RT_ISA_PORTABLE && found.usable_cpus == 1 && found.cache_bytes > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fingerprint_is_fixed_and_ignores_order_and_case),
        cmocka_unit_test(values_are_safe_in_a_spreadsheet),
        cmocka_unit_test(a_mismatch_names_each_key_and_both_values),
        cmocka_unit_test(resources_survive_the_trip_through_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
