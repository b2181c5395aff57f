#include "store/runs.h"
#include "store/sql.h"

#include <string.h>

#define GIVEN_COLUMNS "run, position, " SUBJECT_COLUMNS ", " CONFIG_COLUMNS ", expected_seconds"
#define SELECT_PROBLEMS                                                                            \
    "SELECT id, " GIVEN_COLUMNS ", state, machine, message, seconds, trial_count, finished_at"     \
    " FROM problems"

bool rt_problem_add(rt_db *db, rt_problem_record *problem)
{
    if (!EXECUTE(db,
                 "INSERT INTO problems (" GIVEN_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                 " ON CONFLICT DO NOTHING",
                 INT(problem->run), INT(problem->position), SUBJECT(problem->subject),
                 CONFIG(problem->config), REAL(problem->expected_seconds)))
        return false;
    problem->id = sqlite3_last_insert_rowid(db->sqlite);
    EXECUTE(db,
            "UPDATE runs SET problem_count = problem_count + 1,"
            " expected_seconds = expected_seconds + ?1, remaining_seconds = remaining_seconds + ?1"
            " WHERE id = ?2",
            REAL(problem->expected_seconds), INT(problem->run));
    return true;
}

void rt_problem_finish(rt_db *db, const rt_problem_record *problem, bool regressed)
{
    EXECUTE(db,
            "UPDATE problems SET state = ?, machine = ?, message = ?, seconds = ?,"
            " trial_count = ?, finished_at = ? WHERE id = ?",
            TEXT(problem->state), TEXT(problem->machine), TEXT_OR_NULL(problem->message),
            REAL(problem->seconds), INT(problem->trials), TEXT(problem->finished_at),
            INT(problem->id));
    /* A pushed run is stored as ended, and its end moves as more of it arrives. */
    EXECUTE(db,
            "UPDATE runs SET finished_count = finished_count + 1, failed_count = failed_count + ?,"
            " regressed_count = regressed_count + ?, trial_count = trial_count + ?,"
            " remaining_seconds = max(0, remaining_seconds - ?), finished_at = max(finished_at, ?)"
            " WHERE id = ?",
            INT(strcmp(problem->state, "failed") == 0), INT(regressed), INT(problem->trials),
            REAL(problem->expected_seconds), TEXT(problem->finished_at), INT(problem->run));
}

bool rt_problems_next(rt_cursor *rows, rt_problem_record *problem)
{
    if (!rt_step(rows))
        return false;
    problem->id = rt_take_int(rows);
    problem->run = rt_take_int(rows);
    problem->position = rt_take_int(rows);
    rt_take_subject(rows, &problem->subject);
    rt_take_config(rows, &problem->config);
    problem->expected_seconds = rt_take_real(rows);
    TAKE_TEXT(rows, problem->state);
    TAKE_TEXT(rows, problem->machine);
    TAKE_TEXT(rows, problem->message);
    problem->seconds = rt_take_real(rows);
    problem->trials = rt_take_int(rows);
    TAKE_TEXT(rows, problem->finished_at);
    return true;
}

bool rt_problem_get(rt_db *db, int64_t run, int64_t position, rt_problem_record *problem)
{
    rt_cursor row =
        QUERY(db, SELECT_PROBLEMS " WHERE run = ? AND position = ?", INT(run), INT(position));
    bool found = rt_problems_next(&row, problem);
    rt_finish(&row);
    return found;
}

rt_cursor rt_problems_list(rt_db *db, int64_t run, int64_t from, rt_page page)
{
    return QUERY(
        db, SELECT_PROBLEMS " WHERE run = ? AND position >= ? ORDER BY position LIMIT ? OFFSET ?",
        INT(run), INT(from), PAGE(page));
}

rt_cursor rt_problems_tried(rt_db *db, const rt_selection *selection,
                            const rt_problem_record *after)
{
    rt_sql sql = {.text = SELECT_PROBLEMS " WHERE trial_count > 0"};
    rt_sql_select(&sql, selection);
    if (selection->run && after->run)
        ADD(&sql, " AND position > ?", INT(after->position));
    else if (after->run)
        ADD(&sql, " AND (run, position) > (?, ?)", INT(after->run), INT(after->position));
    ADD(&sql, " ORDER BY run, position");
    return rt_query(db, sql.text, sql.values);
}

bool rt_problems_have_op(rt_db *db, const char *op)
{
    return SCALAR(db, "SELECT 1 FROM problems WHERE op = ? LIMIT 1", TEXT(op));
}
