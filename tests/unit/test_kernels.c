/* Every variant that this CPU runs, on seeded random calls and on published data. */
#include "unit.h"

#include "../kernels/cases.h"
#include "machine/isa.h"
#include "runtime/defaults.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void random_calls_are_accurate_and_reproducible(void **state)
{
    (void)state;
    enum { CALLS = 120 };
    uint64_t seed = 0;
    for (const rt_variant *const *variant = rt_variants; *variant; variant++) {
        for (rt_op op = 0; op < RT_OP_COUNT; op++) {
            if (!rt_isa_allows(rt_machine_isa(), (*variant)->isa) ||
                !rt_variant_offers(*variant, &(rt_problem){.op = op}))
                continue;
            double worst = 0;
            rt_error failure;
            for (int call = 0; call < CALLS; call++)
                if (!check_random_call(*variant, op, seed++, &worst, &failure))
                    fail_msg("%s", failure.message);
        }
    }
}

static FILE *open_nist(const char *name, const char *extension)
{
    char path[4096];
    const char *folder = getenv("REDTUNE_TEST_DATA");
    snprintf(path, sizeof path, "%s/nist/%s.%s", folder ? folder : ".", name, extension);
    return fopen(path, "r");
}

static void assert_near(const char *name, double got, double expected, double unit)
{
    if (!(fabs(got - expected) <= RT_DEFAULT_TOLERANCE * unit))
        fail_msg("%s: %.17g, not %.17g", name, got, expected);
}

/* expected holds the exact mean and deviation of the data as doubles, and then as floats. */
static void check_nist_set(const char *name, const double expected[4])
{
    enum { HEADER_LINES = 60, LONGEST = 5000 };
    static double doubles[LONGEST];
    static float floats[LONGEST];
    FILE *file = open_nist(name, "dat");
    assert_non_null(file);
    size_t count = 0;
    double size = 0;
    char line[256], *end;
    for (int number = 1; fgets(line, sizeof line, file) && count < LONGEST; number++) {
        doubles[count] = strtod(line, &end);
        floats[count] = (float)doubles[count];
        if (number > HEADER_LINES && end != line)
            size += fabs(doubles[count++]);
    }
    fclose(file);
    size /= (double)count;

    for (const rt_variant *const *variant = rt_variants; *variant; variant++) {
        if (!rt_isa_allows(rt_machine_isa(), (*variant)->isa))
            continue;
        redtune_config config = {.variant = (*variant)->name};
        float var32, mean32;
        double var, mean, exact = expected[3] * expected[3];
        assert_int_equal(redtune_var_mean((redtune_array){floats, REDTUNE_F32, 1, count, 1}, 1,
                                          &var32, &mean32, &config),
                         REDTUNE_OK);
        assert_near(name, var32, exact, exact * 0x1p-23);
        assert_near(name, mean32, expected[2], size * 0x1p-23);
        if (!rt_variant_offers(*variant, &(rt_problem){.op = RT_OP_VAR_MEAN, .dtype = REDTUNE_F64}))
            continue;
        exact = expected[1] * expected[1];
        assert_int_equal(redtune_var_mean((redtune_array){doubles, REDTUNE_F64, 1, count, 1}, 1,
                                          &var, &mean, &config),
                         REDTUNE_OK);
        assert_near(name, var, exact, exact * 0x1p-52);
        assert_near(name, mean, expected[0], size * 0x1p-52);
    }
}

static void nist_sets_are_within_tolerance(void **state)
{
    (void)state;
    FILE *table = open_nist("expected", "tsv");
    if (!table)
        skip();
    int sets = 0;
    char line[512], name[32];
    double e[4];
    while (fgets(line, sizeof line, table)) {
        if (sscanf(line, "%31s %*s %*s %*s %lf %lf %*s %lf %lf", name, e, e + 1, e + 2, e + 3) ==
            5) {
            check_nist_set(name, e);
            sets++;
        }
    }
    fclose(table);
    assert_int_equal(sets, 9);
}

static void defaults_are_accurate_and_within_the_machine(void **state)
{
    (void)state;
    static const rt_resources machines[] = {
        {RT_ISA_PORTABLE, 1, 1, 256 << 10, 256 << 10},
        {RT_ISA_NEON, 6, 6, 1 << 20, 8 << 20},
        {RT_ISA_AVX2, 16, 8, 512 << 10, 32 << 20},
        {RT_ISA_AVX512, 384, 192, 1 << 20, 768 << 20},
    };
    for (size_t m = 0; m < RT_COUNT(machines); m++) {
        for (unsigned kernel = 0; kernel < RT_OP_COUNT * RT_DTYPE_COUNT; kernel++) {
            for (size_t inner = 1; inner < 2000; inner += inner / 2 + 1) {
                rt_problem problem = {kernel % RT_OP_COUNT, kernel / RT_OP_COUNT, {1, 1, inner}};
                int threads = 1;
                for (; problem.shape.length < 1ULL << 32; problem.shape.length *= 3) {
                    rt_config config = rt_default_config(&problem, &machines[m]);
                    assert_true(rt_rounding_bound(&problem, &config) <= RT_DEFAULT_TOLERANCE);
                    assert_in_range(config.threads, threads,
                                    problem.shape.length > 1 ? machines[m].usable_cpus : 1);
                    threads = config.threads;
                }
                assert_int_equal(threads, machines[m].usable_cores);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_are_accurate_and_reproducible),
        cmocka_unit_test(nist_sets_are_within_tolerance),
        cmocka_unit_test(defaults_are_accurate_and_within_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
