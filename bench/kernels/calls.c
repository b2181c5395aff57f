/* Prints the nanoseconds that small calls into the shared library take, as a Markdown table. */
#include "base/clock.h"
#include "base/random.h"
#include "tune/data.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST = 1009, ARRAYS = 64, CALLS = 4096, ROUNDS = 25 };

typedef redtune_status reduction(redtune_array x, void *out, const redtune_config *config);

static redtune_status var_mean(redtune_array x, void *out, const redtune_config *config)
{
    return redtune_var_mean(x, 1, out, (double *)out + 1, config);
}

static redtune_status group_norm(redtune_array x, void *out, const redtune_config *config)
{
    return redtune_group_norm(x, 1, NULL, NULL, 1e-5, out, config);
}

#define redtune_var_mean var_mean
#define redtune_group_norm group_norm
#define OP_ENTRY(id, name, ...) {#name, redtune_##name},
static const struct {
    const char *name;
    reduction *run;
} ops[] = {RT_OPS(OP_ENTRY)};

/* The best round's mean, over inputs that differ so that no branch is learnt from one. */
static double time_calls(reduction *run, double (*inputs)[LONGEST], redtune_array x)
{
    static double out[LONGEST];
    redtune_array arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = x;
        arrays[i].data = inputs[i];
    }
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t start = rt_now_ns();
        for (int call = 0; call < CALLS; call++)
            if (run(arrays[call % ARRAYS], out, NULL) != REDTUNE_OK)
                return NAN;
        best = fmin(best, (double)(rt_now_ns() - start) / CALLS);
    }
    return best;
}

int main(void)
{
    static const char *const dtypes[RT_DTYPE_COUNT] = {"f32", "f64", "f16", "bf16"};
    static const size_t lengths[] = {1, 7, 16, 53, 100, LONGEST};
    static double inputs[ARRAYS][LONGEST];
    printf("| dtype | length |");
    for (int op = 0; op < RT_OP_COUNT; op++)
        printf(" %s |", ops[op].name);
    printf("\n|---|--:|");
    for (int op = 0; op < RT_OP_COUNT; op++)
        printf("--:|");

    uint64_t state = 1;
    for (redtune_dtype dtype = 0; (int)dtype < RT_DTYPE_COUNT; dtype++) {
        for (size_t array = 0; array < ARRAYS; array++)
            for (size_t i = 0; i < LONGEST; i++)
                rt_data_set(inputs[array], dtype, i, rt_random_unit(&state) - 0.5);
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            redtune_array x = {NULL, dtype, 1, lengths[i], 1};
            printf("\n| %s | %zu |", dtypes[dtype], lengths[i]);
            for (int op = 0; op < RT_OP_COUNT; op++)
                printf(" %.0f |", time_calls(ops[op].run, inputs, x));
        }
    }
    printf("\n");
    return 0;
}
