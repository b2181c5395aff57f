#include "runtime/untuned.h"
#include "scratch.h"
#include "unit.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PROBLEMS = 200, PROCESSES = 4, THREADS = 4 };

static void record_sum(rt_untuned *untuned, size_t length)
{
    rt_untuned_record(untuned, &(rt_problem){RT_OP_SUM, REDTUNE_F32, {1, length, 1}});
}

static void *record_all(void *untuned)
{
    for (size_t i = 0; i < PROBLEMS; i++)
        record_sum(untuned, 1 + (i + gettid()) % PROBLEMS);
    return NULL;
}

static void record_from_threads(const char *path)
{
    rt_untuned *untuned = rt_untuned_open(path);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, record_all, untuned);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void many_writers_record_each_problem_once(void **state)
{
    for (int i = 0; i < PROCESSES; i++) {
        if (fork() == 0) {
            record_from_threads(scratch_path(*state, "u.csv"));
            _exit(0);
        }
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
    const char *text = scratch_read(*state, "u.csv");
    size_t expected_size = 0;
    for (int length = 1; length <= PROBLEMS; length++) {
        char line[32];
        expected_size += sprintf(line, "sum_f32,1x%dx1\n", length);
        assert_contains(text, line);
    }
    assert_int_equal(strlen(text), expected_size);
}

static void an_edited_or_removed_file_is_carried_on(void **state)
{
    rt_untuned *untuned = rt_untuned_open(scratch_write(*state, "u.csv", "SUM_F32;5"));
    record_sum(untuned, 5);
    record_sum(untuned, 6);
    assert_string_equal(scratch_read(*state, "u.csv"), "SUM_F32;5\nsum_f32,1x6x1\n");
    remove(scratch_path(*state, "u.csv"));
    record_sum(untuned, 7);
    assert_string_equal(scratch_read(*state, "u.csv"), "sum_f32,1x7x1\n");
    rt_untuned_close(untuned);
}

static void assert_refused(const char *path, const char *cause)
{
    rt_untuned *untuned = rt_untuned_open(path);
    record_sum(untuned, 5);
    rt_error error;
    assert_false(rt_untuned_check(untuned, &error));
    assert_contains(error.message, cause);
    rt_untuned_close(untuned);
}

static void other_files_are_left_alone(void **state)
{
    assert_refused(scratch_write(*state, "a", "Validator,FORMAT,v1\n"), "it is a results file");
    assert_string_equal(scratch_read(*state, "a"), "Validator,FORMAT,v1\n");
    assert_refused(scratch_write(*state, "b", "Dear all\n"), "line 1");
    assert_string_equal(scratch_read(*state, "b"), "Dear all\n");
    assert_refused(scratch_path(*state, "no/such"), "No such file");
    assert_int_equal(mkfifo(scratch_path(*state, "pipe"), 0600), 0);
    assert_refused(scratch_path(*state, "pipe"), "not a regular file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(many_writers_record_each_problem_once),
        scratch_test(an_edited_or_removed_file_is_carried_on),
        scratch_test(other_files_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
