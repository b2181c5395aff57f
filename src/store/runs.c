#include "store/runs.h"

#include "store/connection.h"
#include "store/disk.h"

#include <string.h>

const char *const rt_run_states[RT_RUN_STATE_COUNT + 1] = {"queued", "running",   "done",
                                                           "failed", "cancelled", NULL};

#define ACTIVE "state IN ('queued', 'running')"
#define GIVEN_COLUMNS                                                                              \
    "uid, kind, origin, state, machine, suite, shard, " CONDITION_COLUMNS ", budget_seconds,"      \
    " chunks, threads, seed, exhaustive, message, created_at, started_at, finished_at"
#define SELECT_RUNS                                                                                \
    "SELECT id, " GIVEN_COLUMNS ", problem_count, finished_count, failed_count, regressed_count,"  \
    " trial_count, expected_seconds, remaining_seconds FROM runs"

static const char abandoned[] = "the command that ran it ended before it did";

int64_t rt_run_add(rt_db *db, const rt_run_record *run)
{
    const rt_run_options *options = &run->options;
    EXECUTE(db,
            "INSERT INTO runs (" GIVEN_COLUMNS ") VALUES (coalesce(?, lower(hex(randomblob(16)))),"
            " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            TEXT_OR_NULL(run->uid), TEXT(run->kind), TEXT(run->origin),
            TEXT(rt_run_states[run->state]), TEXT(run->machine), TEXT_OR_NULL(run->suite),
            TEXT_OR_NULL(run->shard), CONDITIONS(options->conditions),
            REAL(options->budget_seconds), TEXT(options->chunks), TEXT(options->threads),
            INT(options->seed), INT(options->exhaustive), TEXT_OR_NULL(run->message),
            TEXT(run->created_at), TEXT_OR_NULL(run->started_at), TEXT_OR_NULL(run->finished_at));
    int64_t id = sqlite3_last_insert_rowid(db->sqlite);
    if (rt_db_ok(db) && strcmp(run->origin, "command") == 0 &&
        !rt_lock_take(db->store->locks, RT_LOCK_RUNS + id, RT_STORE_PATIENCE_MS))
        rt_disk_fail(db->path, &db->error);
    return id;
}

static bool has_owner(rt_db *db, int64_t id)
{
    return rt_lock_is_taken(db->store->probe, RT_LOCK_RUNS + id);
}

static rt_run_state take_state(rt_cursor *row)
{
    const char *name = rt_take_text(row);
    for (int state = 0; state < RT_RUN_STATE_COUNT; state++)
        if (strcmp(name, rt_run_states[state]) == 0)
            return (rt_run_state)state;
    rt_db_damaged(row->db, "a run has an unknown state");
    return RT_RUN_FAILED;
}

bool rt_runs_next(rt_cursor *rows, rt_run_record *run)
{
    if (!rt_step(rows))
        return false;
    run->id = rt_take_int(rows);
    TAKE_TEXT(rows, run->uid);
    TAKE_TEXT(rows, run->kind);
    TAKE_TEXT(rows, run->origin);
    run->state = take_state(rows);
    TAKE_TEXT(rows, run->machine);
    TAKE_TEXT(rows, run->suite);
    TAKE_TEXT(rows, run->shard);
    rt_take_conditions(rows, &run->options.conditions);
    run->options.budget_seconds = rt_take_real(rows);
    TAKE_TEXT(rows, run->options.chunks);
    TAKE_TEXT(rows, run->options.threads);
    run->options.seed = rt_take_int(rows);
    run->options.exhaustive = rt_take_int(rows);
    TAKE_TEXT(rows, run->message);
    TAKE_TEXT(rows, run->created_at);
    TAKE_TEXT(rows, run->started_at);
    TAKE_TEXT(rows, run->finished_at);
    run->problems = rt_take_int(rows);
    run->finished = rt_take_int(rows);
    run->failed = rt_take_int(rows);
    run->regressed = rt_take_int(rows);
    run->trials = rt_take_int(rows);
    run->expected_seconds = rt_take_real(rows);
    run->remaining_seconds = rt_take_real(rows);
    return true;
}

bool rt_run_get(rt_db *db, int64_t id, rt_run_record *run)
{
    rt_cursor row = QUERY(db, SELECT_RUNS " WHERE id = ?", INT(id));
    bool found = rt_runs_next(&row, run);
    rt_finish(&row);
    return found;
}

int64_t rt_run_by_uid(rt_db *db, const char *uid)
{
    return SCALAR(db, "SELECT id FROM runs WHERE uid = ?", TEXT(uid));
}

static void add_filter(rt_sql *sql, const rt_run_filter *filter)
{
    ADD(sql, " WHERE 1");
    if (filter->states) {
        ADD(sql, " AND state IN (NULL");
        for (int state = 0; state < RT_RUN_STATE_COUNT; state++)
            if (filter->states & 1U << state)
                ADD(sql, ", ?", TEXT(rt_run_states[state]));
        ADD(sql, ")");
    }
    if (filter->kind)
        ADD(sql, " AND kind = ?", TEXT(filter->kind));
    if (filter->origin)
        ADD(sql, " AND origin = ?", TEXT(filter->origin));
}

int64_t rt_runs_count(rt_db *db, const rt_run_filter *filter)
{
    rt_sql sql = {.text = "SELECT count(*) FROM runs"};
    add_filter(&sql, filter);
    return rt_scalar(db, sql.text, sql.values);
}

rt_cursor rt_runs_list(rt_db *db, const rt_run_filter *filter, rt_page page)
{
    rt_sql sql = {.text = SELECT_RUNS};
    add_filter(&sql, filter);
    ADD(&sql, " ORDER BY id DESC LIMIT ? OFFSET ?", PAGE(page));
    return rt_query(db, sql.text, sql.values);
}

static int64_t first_active(rt_db *db, const char *origin, int64_t after)
{
    return SCALAR(db,
                  "SELECT min(id) FROM runs INDEXED BY runs_by_state"
                  " WHERE " ACTIVE " AND origin = ? AND id > ?",
                  TEXT(origin), INT(after));
}

int64_t rt_runs_first_own(rt_db *db)
{
    if (db->store->options.mode == RT_STORE_DAEMON)
        return first_active(db, "daemon", 0);
    /* A descriptor does not see its own locks. */
    int64_t id = first_active(db, "command", 0);
    while (id && (!has_owner(db, id) || rt_lock_is_taken(db->store->locks, RT_LOCK_RUNS + id)))
        id = first_active(db, "command", id);
    return id;
}

bool rt_run_set_state(rt_db *db, int64_t id, rt_run_state state, const char *machine,
                      const char *message)
{
    char now[RT_TIME_SIZE];
    rt_time_format(0, now);
    return EXECUTE(db,
                   "UPDATE runs SET state = ?, machine = coalesce(?, machine),"
                   " message = coalesce(?, message), started_at = coalesce(started_at, ?),"
                   " finished_at = ? WHERE id = ? AND " ACTIVE,
                   TEXT(rt_run_states[state]), TEXT(machine), TEXT(message),
                   state == RT_RUN_RUNNING ? TEXT(now) : NONE,
                   rt_run_is_active(state) ? NONE : TEXT(now), INT(id));
}

bool rt_runs_any_abandoned(rt_db *db)
{
    for (int64_t id = 0; (id = first_active(db, "command", id));)
        if (!has_owner(db, id))
            return true;
    return false;
}

void rt_runs_reap(rt_db *db)
{
    for (int64_t id = 0; (id = first_active(db, "command", id));)
        if (!has_owner(db, id))
            rt_run_set_state(db, id, RT_RUN_FAILED, NULL, abandoned);
}

void rt_runs_requeue(rt_db *db)
{
    EXECUTE(db, "UPDATE runs SET state = 'queued' WHERE state = 'running' AND origin = 'daemon'");
}
