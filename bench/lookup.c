/* What finding a config adds to a library call: a 16-element sum with a NULL config, under results
 * files of several sizes, beside the look-up alone. */
#include "runtime/lookup.h"
#include "base/clock.h"
#include "runtime/results_file.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CALLS = 200000, ROUNDS = 15, SHORT_LENGTH = 16, FIRST_LENGTH = 1000, SPACING = 10 };

static volatile size_t sink;

/* Cycles through `shapes` lengths, which are tuned if offset is 0. */
static double time_lookups(size_t shapes, size_t offset)
{
    double best = INFINITY;
    rt_problem problem = {RT_OP_SUM, REDTUNE_F32, {1, 0, 1}};
    for (int round = 0; round < ROUNDS; round++) {
        int64_t began = rt_now_ns();
        for (size_t call = 0, i = 0; call < CALLS; call++, i = i + 1 == shapes ? 0 : i + 1) {
            problem.shape.length = FIRST_LENGTH + i * SPACING + offset;
            sink = rt_lookup(&problem).chunk;
        }
        best = fmin(best, (double)(rt_now_ns() - began) / CALLS);
    }
    return best;
}

static double time_short_sums(void)
{
    double best = INFINITY;
    float data[SHORT_LENGTH] = {1}, sum;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t began = rt_now_ns();
        for (int call = 0; call < CALLS; call++)
            redtune_sum((redtune_array){data, REDTUNE_F32, 1, SHORT_LENGTH, 1}, &sum, NULL);
        best = fmin(best, (double)(rt_now_ns() - began) / CALLS);
    }
    return best;
}

/* Returns the milliseconds that loading took. */
static double load_results(size_t count)
{
    FILE *file = fdopen(memfd_create("results", 0), "w");
    if (!file) {
        perror("memfd_create");
        exit(EXIT_FAILURE);
    }
    char head[RT_RESULTS_HEAD_SIZE], path[32];
    fwrite(head, 1, rt_results_format_head(rt_local_validators(), head), file);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "sum_f32,%zu,chunk32_threads1_%s,1\n", FIRST_LENGTH + i * SPACING,
                rt_isa_name(rt_machine_isa()));
    fflush(file);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    int64_t began = rt_now_ns();
    if (redtune_load_results(path) != REDTUNE_OK) {
        fprintf(stderr, "%s\n", redtune_last_error());
        exit(EXIT_FAILURE);
    }
    double milliseconds = (double)(rt_now_ns() - began) / 1e6;
    fclose(file);
    return milliseconds;
}

int main(void)
{
    int64_t began = rt_now_ns();
    rt_local_resources();
    printf("first call, which discovers the machine: %.1f ms\n\n",
           (double)(rt_now_ns() - began) / 1e6);
    printf("%8s %8s %8s %9s %11s %10s\n", "results", "in use", "load ms", "tuned ns", "nearest ns",
           "sum(16) ns");
    static const struct {
        size_t results, in_use;
    } cases[] = {{0, 100}, {100, 100}, {100000, 1}, {100000, 1000}, {100000, 100000}};
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        double load_ms = cases[i].results ? load_results(cases[i].results) : 0;
        double tuned = time_lookups(cases[i].in_use, 0), nearest = time_lookups(cases[i].in_use, 1);
        printf("%8zu %8zu %8.1f %9.1f %11.1f %10.1f\n", cases[i].results, cases[i].in_use, load_ms,
               tuned, nearest, time_short_sums());
    }
    return 0;
}
