#include "store/results.h"

#include "store/sql.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIGURE_COLUMN(name) ", " #name
#define FIGURE_MARK(name) ", ?"
#define FIGURE_VALUE(name) , REAL(result->name)
#define GIVEN_COLUMNS                                                                              \
    "is_current, kind, machine, run, position, " SUBJECT_COLUMNS ", " CONDITION_COLUMNS            \
    ", " CONFIG_COLUMNS ", default_chunk, default_threads, default_variant, plugin_hash, level,"   \
    " noisy, regressed, created_at, bytes" RT_FIGURES(FIGURE_COLUMN)
#define SELECT_RESULTS "SELECT id, " GIVEN_COLUMNS " FROM results"
#define IS_SUBJECT "(" SUBJECT_COLUMNS ") = (?, ?, ?, ?, ?)"
#define HAS_CONDITIONS "(" CONDITION_COLUMNS ") = (?, ?, ?)"

rt_result_record rt_result_blank(void)
{
#define BLANK(name) .name = NAN,
    return (rt_result_record){RT_FIGURES(BLANK)};
}

double rt_round_figure(double value)
{
    if (!isfinite(value))
        return NAN;
    char text[32];
    snprintf(text, sizeof text, "%.5e", value);
    return strtod(text, NULL);
}

bool rt_results_next(rt_cursor *rows, rt_result_record *result)
{
    if (!rt_step(rows))
        return false;
    result->id = rt_take_int(rows);
    result->is_current = rt_take_int(rows);
    TAKE_TEXT(rows, result->kind);
    TAKE_TEXT(rows, result->machine);
    result->run = rt_take_int(rows);
    result->position = rt_take_int(rows);
    rt_take_subject(rows, &result->subject);
    rt_take_conditions(rows, &result->conditions);
    rt_take_config(rows, &result->config);
    rt_take_config(rows, &result->default_config);
    TAKE_TEXT(rows, result->plugin_hash);
    TAKE_TEXT(rows, result->level);
    result->noisy = rt_take_int(rows);
    result->regressed = rt_take_int(rows);
    TAKE_TEXT(rows, result->created_at);
    result->bytes = rt_take_int(rows);
#define TAKE_FIGURE(name) result->name = rt_take_real(rows);
    RT_FIGURES(TAKE_FIGURE)
    return true;
}

static bool first_result(rt_cursor row, rt_result_record *result)
{
    bool found = rt_results_next(&row, result);
    rt_finish(&row);
    return found;
}

bool rt_result_get(rt_db *db, int64_t id, rt_result_record *result)
{
    return first_result(QUERY(db, SELECT_RESULTS " WHERE id = ?", INT(id)), result);
}

bool rt_result_of_problem(rt_db *db, int64_t run, int64_t position, rt_result_record *result)
{
    return first_result(
        QUERY(db, SELECT_RESULTS " WHERE run = ? AND position = ?", INT(run), INT(position)),
        result);
}

bool rt_result_current(rt_db *db, const char *machine, const rt_subject *subject,
                       const rt_conditions *conditions, rt_result_record *result)
{
    return first_result(QUERY(db,
                              SELECT_RESULTS " WHERE is_current AND machine = ? AND " HAS_CONDITIONS
                                             " AND " IS_SUBJECT,
                              TEXT(machine), CONDITIONS(*conditions), SUBJECT(*subject)),
                        result);
}

static bool is_import(const rt_result_record *result)
{
    return strcmp(result->kind, "import") == 0;
}

static bool is_stored(rt_db *db, const rt_result_record *result)
{
    return SCALAR(db,
                  "SELECT 1 FROM results WHERE " IS_SUBJECT " AND machine = ? AND " HAS_CONDITIONS
                  " AND (" CONFIG_COLUMNS ") = (?, ?, ?) AND plugin_hash IS ? AND time_ns = ?"
                  " AND kind != 'bench'",
                  SUBJECT(result->subject), TEXT(result->machine), CONDITIONS(result->conditions),
                  CONFIG(result->config), TEXT_OR_NULL(result->plugin_hash), REAL(result->time_ns));
}

static bool supersedes(const rt_result_record *result, const rt_result_record *current)
{
    /* The times of two builds of a plug-in say nothing about each other. */
    bool same_code = strcmp(result->plugin_hash, current->plugin_hash) == 0;
    if (is_import(result))
        return same_code ? result->time_ns < current->time_ns : is_import(current);
    int age = strcmp(result->created_at, current->created_at);
    if (is_import(current))
        return age > 0 || !same_code || result->time_ns <= current->time_ns;
    return age > 0 || (age == 0 && result->time_ns < current->time_ns);
}

static void complete(rt_result_record *result)
{
    result->bytes = (int64_t)rt_subject_bytes(&result->subject);
    result->gbps = (double)result->bytes / rt_round_figure(result->time_ns);
    result->default_gbps = (double)result->bytes / rt_round_figure(result->default_time_ns);
#define ROUND_FIGURE(name) result->name = rt_round_figure(result->name);
    RT_FIGURES(ROUND_FIGURE)
}

rt_result_effect rt_result_add(rt_db *db, rt_result_record *result, bool is_fresh)
{
    complete(result);
    rt_result_record current;
    rt_result_effect effect;
    if (strcmp(result->kind, "bench") == 0)
        effect = RT_RESULT_HISTORY;
    else if (!rt_result_current(db, result->machine, &result->subject, &result->conditions,
                                &current))
        effect = RT_RESULT_ADDED;
    else if (is_import(result) && is_stored(db, result))
        return RT_RESULT_UNCHANGED;
    else
        effect = is_fresh || supersedes(result, &current) ? RT_RESULT_REPLACED : RT_RESULT_HISTORY;

    if (effect == RT_RESULT_REPLACED)
        EXECUTE(db, "UPDATE results SET is_current = 0 WHERE id = ?", INT(current.id));
    result->is_current = effect != RT_RESULT_HISTORY;
    EXECUTE(db,
            "INSERT INTO results (" GIVEN_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
            " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?" RT_FIGURES(FIGURE_MARK) ")",
            INT(result->is_current), TEXT(result->kind), TEXT(result->machine),
            INT_OR_NULL(result->run), result->run ? INT(result->position) : NONE,
            SUBJECT(result->subject), CONDITIONS(result->conditions), CONFIG(result->config),
            CONFIG(result->default_config), TEXT_OR_NULL(result->plugin_hash),
            TEXT_OR_NULL(result->level), INT(result->noisy), INT(result->regressed),
            TEXT(result->created_at), INT(result->bytes) RT_FIGURES(FIGURE_VALUE));
    result->id = sqlite3_last_insert_rowid(db->sqlite);
    return effect;
}

int64_t rt_results_newest(rt_db *db)
{
    return SCALAR(db, "SELECT max(id) FROM results");
}

bool rt_results_have_op(rt_db *db, const char *op)
{
    return SCALAR(db, "SELECT 1 FROM results WHERE op = ? LIMIT 1", TEXT(op));
}

rt_cursor rt_results_since(rt_db *db, int64_t id)
{
    return QUERY(db, SELECT_RESULTS " WHERE id > ? ORDER BY id", INT(id));
}

rt_cursor rt_results_exported(rt_db *db, const rt_selection *selection,
                              const rt_conditions *conditions, const rt_subject *after)
{
    rt_sql sql = {.text = SELECT_RESULTS};
    if (selection->run)
        ADD(&sql, " INDEXED BY results_by_run WHERE run = ? AND kind = 'tune'",
            INT(selection->run));
    else
        ADD(&sql, " INDEXED BY results_current WHERE is_current");
    ADD(&sql, " AND machine = ? AND " HAS_CONDITIONS " AND (" SUBJECT_COLUMNS ") > (?, ?, ?, ?, ?)",
        TEXT(selection->machine), CONDITIONS(*conditions), SUBJECT(*after));
    /* The + keeps these from steering the search, which must resume where it left off. */
    if (selection->op)
        ADD(&sql, " AND +op = ?", TEXT(selection->op));
    if (selection->dtype)
        ADD(&sql, " AND +dtype = ?", TEXT(rt_dtypes[*selection->dtype].name));
    ADD(&sql, " ORDER BY " SUBJECT_COLUMNS);
    return rt_query(db, sql.text, sql.values);
}

rt_cursor rt_results_of_subject(rt_db *db, const rt_subject *subject,
                                const rt_conditions *conditions, bool any_shape)
{
    rt_sql sql = {.text = SELECT_RESULTS " INDEXED BY results_by_problem"};
    ADD(&sql, " WHERE is_current AND " HAS_CONDITIONS, CONDITIONS(*conditions));
    rt_sql_select(&sql, &(rt_selection){.op = subject->op,
                                        .dtype = &subject->dtype,
                                        .shape = any_shape ? NULL : &subject->shape});
    ADD(&sql, " ORDER BY " SHAPE_COLUMNS);
    return rt_query(db, sql.text, sql.values);
}

static rt_shape scaled(const rt_shape *shape, double factor, double (*whole)(double))
{
    return (rt_shape){(size_t)whole((double)shape->outer * factor),
                      (size_t)whole((double)shape->length * factor),
                      (size_t)whole((double)shape->inner * factor)};
}

rt_cursor rt_results_near(rt_db *db, const char *machine, const rt_subject *subject,
                          const rt_conditions *conditions, double ratio)
{
    rt_shape low = scaled(&subject->shape, 1 / ratio, ceil);
    rt_shape high = scaled(&subject->shape, ratio, floor);
    return QUERY(db,
                 SELECT_RESULTS " INDEXED BY results_current WHERE is_current AND machine = ?"
                                " AND " HAS_CONDITIONS " AND op = ? AND dtype = ?"
                                " AND (" SHAPE_COLUMNS ") >= (?, ?, ?)"
                                " AND (" SHAPE_COLUMNS ") <= (?, ?, ?)"
                                " AND shape_length BETWEEN ? AND ? AND shape_inner BETWEEN ? AND ?",
                 TEXT(machine), CONDITIONS(*conditions), TEXT(subject->op),
                 TEXT(rt_dtypes[subject->dtype].name), SHAPE(low), SHAPE(high), INT(low.length),
                 INT(high.length), INT(low.inner), INT(high.inner));
}

rt_cursor rt_subjects_stale(rt_db *db, const char *machine, const rt_conditions *conditions)
{
    return QUERY(db,
                 "SELECT " SUBJECT_COLUMNS " FROM results WHERE is_current AND " HAS_CONDITIONS
                 " GROUP BY " SUBJECT_COLUMNS
                 " HAVING NOT max(machine = ? AND NOT plugin_differs(op, dtype, plugin_hash))",
                 CONDITIONS(*conditions), TEXT(machine));
}

bool rt_subjects_next(rt_cursor *rows, rt_subject *subject)
{
    if (!rt_step(rows))
        return false;
    rt_take_subject(rows, subject);
    return true;
}
