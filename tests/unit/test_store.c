#include "scratch.h"
#include "unit.h"

#include "store/machines.h"
#include "store/results.h"
#include "store/sql.h"

#include <math.h>
#include <sys/vfs.h>

enum { EXT4 = 0xef53, NFS = 0x6969 };

static long file_system = EXT4;

/* Takes the C library's place, so that a folder can pass for a network mount. */
int statfs(const char *file, struct statfs *buf)
{
    (void)file;
    *buf = (struct statfs){.f_type = file_system};
    return 0;
}

static rt_error error;

static rt_store *open_store(const char *folder)
{
    rt_store_options options = {.path = scratch_path(folder, "test.db"), .mode = RT_STORE_WRITE};
    rt_store *store = rt_store_open(&options, &error);
    if (!store)
        fail_msg("%s", error.message);
    return store;
}

static rt_result_record make_result(rt_db *db, const char *kind, double time_ns, int day)
{
    rt_validators validators = {0};
    assert_true(rt_validators_add(&validators, "ISA", "neon", &error));
    rt_result_record result = rt_result_blank();
    rt_machine_add(db, &validators, NULL, result.machine);
    RT_SET_TEXT(result.kind, kind);
    result.subject = (rt_subject){"sum", REDTUNE_F32, {1, 100, 1}};
    result.conditions.tolerance = 8;
    result.config = (rt_named_config){64, 1, "neon"};
    result.time_ns = time_ns;
    snprintf(result.created_at, RT_TIME_SIZE, "2026-01-%02dT00:00:00.000Z", day);
    return result;
}

static void add_one(rt_store *store, double time_ns)
{
    rt_db *db = rt_store_write(store, &error);
    rt_result_record result = make_result(db, "import", time_ns, 1);
    rt_result_add(db, &result, false);
    assert_true(rt_db_end(db, &error));
}

static int64_t ask(rt_store *store, const char *sql)
{
    rt_db *db = rt_store_read(store, &error);
    int64_t answer = SCALAR(db, sql);
    assert_true(rt_db_end(db, &error));
    return answer;
}

static void a_network_file_system_gets_no_wal(void **state)
{
    const char *is_wal = "SELECT journal_mode = 'wal' FROM pragma_journal_mode";
    const long moves[] = {NFS, EXT4, NFS};
    for (int i = 0; i < (int)RT_COUNT(moves); i++) {
        file_system = moves[i];
        rt_store *store = open_store(*state);
        add_one(store, i + 1);
        assert_int_equal(ask(store, "SELECT count(*) FROM results"), i + 1);
        assert_int_equal(ask(store, is_wal), file_system != NFS);
        assert_string_equal(rt_store_network(store) ? rt_store_network(store) : "",
                            file_system == NFS ? "NFS" : "");
        rt_store_close(store);
    }
    file_system = EXT4;
}

static void a_failure_sticks_and_rolls_everything_back(void **state)
{
    rt_store *store = open_store(*state);
    rt_db *db = rt_store_write(store, &error);
    rt_result_record result = make_result(db, "import", 5, 1);
    rt_result_add(db, &result, false);
    rt_bandwidth_add(db, "no such machine", &(rt_bandwidth_record){"L1", 1, 1, 1});
    assert_false(rt_result_get(db, result.id, &result));
    assert_false(rt_db_end(db, &error));
    assert_contains(error.message, "FOREIGN KEY");
    assert_int_equal(ask(store, "SELECT count(*) FROM machines"), 0);
    add_one(store, 5);
    rt_store_close(store);
}

static void a_full_database_says_so(void **state)
{
    rt_store *store = open_store(*state);
    rt_db *db = rt_store_write(store, &error);
    EXECUTE(db, "PRAGMA max_page_count = 1");
    for (int i = 1; i < 1000; i++) {
        rt_result_record result = make_result(db, "tune", i, 1);
        rt_result_add(db, &result, true);
    }
    assert_false(rt_db_end(db, &error));
    assert_int_equal(error.kind, RT_ERROR_UNAVAILABLE);
    assert_contains(error.message, "is full");
    assert_int_equal(ask(store, "SELECT count(*) FROM results"), 0);
    rt_store_close(store);
}

static void figures_that_are_not_numbers_come_back_as_nan(void **state)
{
    rt_store *store = open_store(*state);
    rt_db *db = rt_store_write(store, &error);
    rt_result_record result = make_result(db, "tune", 123.456789, 1), read;
    result.default_error = INFINITY;
    rt_result_add(db, &result, true);
    assert_true(rt_result_get(db, result.id, &read));
    assert_true(isnan(read.speedup) && isnan(read.default_error) && isnan(read.default_gbps));
    assert_true(read.time_ns == 123.457 && read.bytes == 400);
    assert_true(rt_db_end(db, &error));
    rt_store_close(store);
}

static void the_rule_for_two_results(void **state)
{
    static const struct {
        const char *old_kind, *kind; /* the old one took 10 ns on day 10 */
        double time_ns;
        int day;
        const char *hash;
        bool is_fresh, wins;
    } cases[] = {
        {"tune", "tune", 20, 5, "", true, true},
        {"tune", "tune", 20, 15, "", false, true},
        {"tune", "tune", 5, 5, "", false, false},
        {"tune", "bench", 5, 15, "", true, false},
        {"tune", "import", 5, 15, "", false, true},
        {"tune", "import", 20, 15, "", false, false},
        {"import", "tune", 10, 5, "", false, true},
        {"import", "tune", 20, 5, "", false, false},
        {"import", "tune", 20, 15, "", false, true},
        {"tune", "import", 5, 15, "b", false, false},
        {"import", "import", 20, 15, "b", false, true},
    };
    rt_store *store = open_store(*state);
    rt_db *db = rt_store_write(store, &error);
    for (size_t i = 0; i < RT_COUNT(cases); i++) {
        rt_result_record old = make_result(db, cases[i].old_kind, 10, 10), current;
        rt_result_record result = make_result(db, cases[i].kind, cases[i].time_ns, cases[i].day);
        old.subject.shape.outer = result.subject.shape.outer = i + 1;
        RT_SET_TEXT(result.plugin_hash, cases[i].hash);
        assert_int_equal(rt_result_add(db, &old, false), RT_RESULT_ADDED);
        rt_result_add(db, &result, cases[i].is_fresh);
        assert_true(rt_result_current(db, old.machine, &old.subject, &old.conditions, &current));
        assert_int_equal(current.id, cases[i].wins ? result.id : old.id);
    }
    assert_int_equal(rt_results_newest(db), 2 * RT_COUNT(cases));
    assert_true(rt_db_end(db, &error));
    rt_store_close(store);
}

static void an_open_cursor_outlives_the_statement_cache(void **state)
{
    rt_store *store = open_store(*state);
    rt_db *db = rt_store_read(store, &error);
    rt_cursor rows = QUERY(db, "VALUES (1), (2)");
    assert_true(rt_step(&rows));
    for (int i = 0; i < 3 * RT_CACHED_STATEMENTS; i++) {
        char sql[32];
        snprintf(sql, sizeof sql, "SELECT %d", i);
        assert_int_equal(SCALAR(db, sql), i);
    }
    assert_true(rt_step(&rows));
    assert_int_equal(rt_take_int(&rows), 2);
    assert_true(rt_db_end(db, &error));
    rt_store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_network_file_system_gets_no_wal),
        scratch_test(a_failure_sticks_and_rolls_everything_back),
        scratch_test(a_full_database_says_so),
        scratch_test(figures_that_are_not_numbers_come_back_as_nan),
        scratch_test(the_rule_for_two_results),
        scratch_test(an_open_cursor_outlives_the_statement_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
