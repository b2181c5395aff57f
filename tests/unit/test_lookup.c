#include "runtime/lookup.h"
#include "runtime/results_file.h"
#include "scratch.h"
#include "unit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOREIGN "Validator,FORMAT,v1\nValidator,ISA,neon\nsum_f32,1000,chunk4_threads1_neon,1e-6\n"

/* Writes `before`, then rows under the validators, and returns the path. */
static char *write_file(const char *folder, const char *name, const char *before,
                        const rt_validators *validators, const char *rows)
{
    char head[RT_RESULTS_HEAD_SIZE], text[2 * RT_RESULTS_HEAD_SIZE];
    rt_results_format_head(validators, head);
    snprintf(text, sizeof text, "%s%s%s", before, head, rows);
    return scratch_write(folder, name, text);
}

static redtune_status load_rows(const char *folder, const char *rows)
{
    return redtune_load_results(write_file(folder, "r.csv", "", rt_local_validators(), rows));
}

static rt_config look_up(size_t length)
{
    return rt_lookup(&(rt_problem){RT_OP_SUM, REDTUNE_F32, {1, length, 1}});
}

/* Also checks that a call gets what is explained, from the memo as well. */
static redtune_choice explain(size_t length)
{
    redtune_choice choice;
    redtune_array x = {NULL, REDTUNE_F32, 1, length, 1};
    assert_int_equal(redtune_explain("sum", x, &choice), REDTUNE_OK);
    for (int i = 0; i < 2; i++) {
        rt_config config = look_up(length);
        assert_true(config.chunk == choice.config.chunk && config.threads == choice.config.threads);
        assert_string_equal(config.variant->name, choice.config.variant);
    }
    return choice;
}

static void only_this_machines_section_is_used(void **state)
{
    const char *path = write_file(*state, "r.csv", FOREIGN, rt_local_validators(),
                                  "sum_f32,1000,chunk16_threads4000_portable,1\n" FOREIGN);
    assert_int_equal(redtune_load_results(path), REDTUNE_OK);
    redtune_choice choice = explain(1000);
    assert_true(choice.source == REDTUNE_SOURCE_TUNED && choice.config.chunk == 16);
    assert_int_equal(choice.config.threads, rt_local_resources()->usable_cpus);
    assert_contains(choice.reason, "4000 threads are cut");

    choice = explain(1001);
    assert_true(choice.source == REDTUNE_SOURCE_NEAREST && choice.length == 1000);
    assert_contains(choice.reason, "borrowed from 1x1000x1");
    assert_int_equal(explain(100000).source, REDTUNE_SOURCE_DEFAULT);
    assert_int_equal(explain(0).source, REDTUNE_SOURCE_DEFAULT);

    assert_int_equal(redtune_load_results(NULL), REDTUNE_OK);
    assert_string_equal(explain(1000).reason, "no results are loaded");
}

static void a_refused_file_changes_nothing(void **state)
{
    assert_int_equal(load_rows(*state, "sum_f32,1000,chunk16_threads1_portable,1\n"), REDTUNE_OK);
    assert_int_equal(load_rows(*state, "sum_f32,1000,chunk32_threads1_portable,0.1\n"
                                       "sum_f32,9,chunk32_threads1_mmx,1\n"),
                     REDTUNE_BAD_FILE);
    assert_contains(redtune_last_error(), "r.csv: line 10: sum has no variant 'mmx'");
    assert_int_equal(redtune_load_results(scratch_path(*state, "none")), REDTUNE_IO_ERROR);
    assert_int_equal(redtune_load_results(*state), REDTUNE_IO_ERROR);

    rt_validators other = *rt_local_validators();
    strcpy(other.rows[2].value, "Zilog Z80");
    assert_int_equal(redtune_load_results(write_file(*state, "r.csv", FOREIGN, &other, "")),
                     REDTUNE_VALIDATOR_MISMATCH);
    redtune_choice choice = explain(1000);
    assert_int_equal(choice.config.chunk, 16);
    assert_contains(choice.reason, "mismatch: CPU_MODEL is 'Zilog Z80' in the results and '");
}

static void bad_arguments_are_named(void **state)
{
    (void)state;
    redtune_choice choice;
    redtune_array x = {NULL, REDTUNE_F32, 1, 1, 1};
    assert_int_equal(redtune_explain("median", x, &choice), REDTUNE_INVALID_ARGUMENT);
    assert_contains(redtune_last_error(), "unknown op 'median'");
    assert_int_equal(redtune_explain(NULL, x, &choice), REDTUNE_INVALID_ARGUMENT);
    assert_int_equal(redtune_explain("sum", x, NULL), REDTUNE_INVALID_ARGUMENT);
    x.outer = x.length = SIZE_MAX;
    assert_int_equal(redtune_explain("sum", x, &choice), REDTUNE_INVALID_ARGUMENT);
}

static atomic_bool stop;
static atomic_int torn;

static bool is_whole(rt_config config)
{
    return config.chunk == (strcmp(config.variant->name, "portable") == 0 ? 8 : 4);
}

static void *keep_looking(void *unused)
{
    for (size_t i = 0; !stop; i++)
        torn +=
            !is_whole(rt_lookup(&(rt_problem){RT_OP_VAR_MEAN, REDTUNE_F32, {1, 99 + i % 9, 1}}));
    return unused;
}

static void reloads_and_forks_leave_readers_whole(void **state)
{
    static const char *const rows[] = {"var_mean_f32,100,chunk8_threads1_portable,1\n",
                                       "var_mean_f32,100,chunk4_threads1_welford,1\n"};
    assert_int_equal(load_rows(*state, rows[1]), REDTUNE_OK);
    pthread_t threads[3];
    for (size_t i = 0; i < RT_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, keep_looking, NULL);
    int failures = 0;
    for (int round = 0; round < 40; round++) {
        failures += load_rows(*state, rows[round % 2]) != REDTUNE_OK;
        if (fork() == 0) {
            alarm(60);
            _exit(look_up(5000 + round).chunk == 0);
        }
        int status;
        failures += wait(&status) < 0 || status != 0;
    }
    stop = true;
    for (size_t i = 0; i < RT_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(failures, 0);
    assert_int_equal(torn, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(only_this_machines_section_is_used),
        scratch_test(a_refused_file_changes_nothing),
        cmocka_unit_test(bad_arguments_are_named),
        scratch_test(reloads_and_forks_leave_readers_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
