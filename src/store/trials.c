#include "store/trials.h"

#include "store/sql.h"

enum { PRUNED_PROBLEMS = 1000 };

#define TRIAL_COLUMNS CONFIG_COLUMNS ", is_default, verdict, reason, error, time_ns, samples_ns"

void rt_trial_add(rt_db *db, int64_t problem, const rt_trial_record *trial)
{
    EXECUTE(db,
            "INSERT INTO trials (problem, " TRIAL_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            INT(problem), INT(trial->config.chunk), INT(trial->config.threads),
            TEXT(trial->config.variant), INT(trial->is_default), TEXT(trial->verdict),
            TEXT(trial->reason), REAL(trial->error), REAL(trial->time_ns), TEXT(trial->samples_ns));
}

rt_cursor rt_trials_list(rt_db *db, int64_t problem, rt_page page)
{
    return QUERY(
        db, "SELECT " TRIAL_COLUMNS " FROM trials WHERE problem = ? ORDER BY id LIMIT ? OFFSET ?",
        INT(problem), PAGE(page));
}

bool rt_trials_next(rt_cursor *rows, rt_trial_record *trial)
{
    if (!rt_step(rows))
        return false;
    rt_take_config(rows, &trial->config);
    trial->is_default = rt_take_int(rows);
    trial->verdict = rt_take_text(rows);
    trial->reason = rt_take_text(rows);
    trial->error = rt_take_real(rows);
    trial->time_ns = rt_take_real(rows);
    trial->samples_ns = rt_take_text(rows);
    return true;
}

int64_t rt_trials_count(rt_db *db)
{
    return SCALAR(db, "SELECT sum(trial_count) FROM runs");
}

bool rt_trials_prune(rt_db *db, rt_pruning *pruning)
{
    rt_cursor rows =
        QUERY(db,
              "SELECT p.id, p.run, p.position, p.trial_count FROM problems p"
              " CROSS JOIN runs ON runs.id = p.run"
              " WHERE (p.run, p.position) > (?, ?) AND p.trial_count > 0 AND runs.finished_at <= ?"
              " AND NOT (? AND EXISTS (SELECT 1 FROM results r"
              "  WHERE r.run = p.run AND r.position = p.position AND r.is_current))"
              " ORDER BY p.run, p.position LIMIT ?",
              INT(pruning->last_run), INT(pruning->last_position), TEXT(pruning->until),
              INT(pruning->keep_current), INT(PRUNED_PROBLEMS));
    int problems = 0;
    for (; rt_step(&rows); problems++) {
        int64_t problem = rt_take_int(&rows), run = rt_take_int(&rows);
        pruning->runs += run != pruning->last_run;
        pruning->last_run = run;
        pruning->last_position = rt_take_int(&rows);
        int64_t trials = rt_take_int(&rows);
        pruning->trials += trials;
        if (pruning->dry_run)
            continue;
        EXECUTE(db, "DELETE FROM trials WHERE problem = ?", INT(problem));
        EXECUTE(db, "UPDATE problems SET trial_count = 0 WHERE id = ?", INT(problem));
        EXECUTE(db, "UPDATE runs SET trial_count = trial_count - ? WHERE id = ?", INT(trials),
                INT(run));
    }
    if (!pruning->dry_run)
        EXECUTE(db, "PRAGMA incremental_vacuum");
    return problems == PRUNED_PROBLEMS;
}
