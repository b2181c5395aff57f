#include "store/listing.h"

#include "store/sql.h"

#include <string.h>

const char *const rt_result_orders[] = {"created_at", "problem", "bytes", "time_ns",
                                        "speedup",    "error",   "gbps",  "share",
                                        "chunk",      "threads", NULL};

/* Without statistics SQLite cannot tell which index narrows a search and which only reorders it,
 * and visiting a whole table through an index is several times slower than scanning it. */
static void add_source(rt_sql *sql, const rt_result_filter *filter, const char *index)
{
    const rt_selection *selection = &filter->selection;
    if (selection->run)
        index = "results_by_run";
    else if (selection->op && selection->dtype && selection->shape)
        index = "results_by_problem";
    else if (filter->history)
        index = NULL;
    ADD(sql, index ? " FROM results INDEXED BY " : " FROM results NOT INDEXED");
    ADD(sql, index ? index : "");
}

static void add_word(rt_sql *sql, const char *word)
{
    ADD(sql, " AND (instr(op, ?) OR instr(dtype, ?) OR instr(variant, ?)", TEXT(word), TEXT(word),
        TEXT(word));
    /* Spelling out each row's shape is the costly part. */
    if (!word[strspn(word, "0123456789x")])
        ADD(sql, " OR instr(shape_outer || 'x' || shape_length || 'x' || shape_inner, ?)",
            TEXT(word));
    ADD(sql, ")");
}

static void add_filter(rt_sql *sql, const rt_result_filter *filter)
{
    ADD(sql, filter->history ? " WHERE 1" : " WHERE is_current");
    rt_sql_select(sql, &filter->selection);
    if (filter->tolerance)
        ADD(sql, " AND tolerance = ?", REAL(*filter->tolerance));
    if (filter->cache)
        ADD(sql, " AND cache = ?", TEXT(filter->cache));
    if (filter->max_threads)
        ADD(sql, " AND max_threads = ?", INT(*filter->max_threads));
    if (filter->noisy)
        ADD(sql, " AND noisy = ?", INT(*filter->noisy));
    if (filter->stale)
        ADD(sql,
            " AND (machine != ? OR (plugin_hash NOT NULL AND plugin_differs(op, dtype, plugin_hash)"
            ")) = ?",
            TEXT(filter->local), INT(*filter->stale));
    if (filter->one_in > 1)
        ADD(sql, " AND (id * 2654435761 & 4294967295) * ? < 4294967296", INT(filter->one_in));
    for (size_t i = 0; i < RT_MAX_SEARCH_WORDS && filter->words[i]; i++)
        add_word(sql, filter->words[i]);
}

int64_t rt_results_count(rt_db *db, const rt_result_filter *filter)
{
    rt_sql sql = {.text = "SELECT count(*)"};
    bool needs_rows = filter->noisy || filter->stale || filter->words[0];
    add_source(&sql, filter, needs_rows ? NULL : "results_current");
    add_filter(&sql, filter);
    return rt_scalar(db, sql.text, sql.values);
}

rt_cursor rt_results_list(rt_db *db, const rt_result_filter *filter, int order, bool descending,
                          rt_page page)
{
    const char *column = rt_result_orders[order];
    bool by_age = strcmp(column, "created_at") == 0;
    rt_sql sql = {.text = "SELECT id"};
    add_source(&sql, filter, by_age ? "results_by_age" : NULL);
    add_filter(&sql, filter);
    ADD(&sql, " ORDER BY ");
    if (strcmp(column, "problem") == 0) {
        ADD(&sql, descending ? "op DESC, dtype DESC, shape_outer DESC, shape_length DESC,"
                               " shape_inner DESC"
                             : SUBJECT_COLUMNS);
    } else {
        ADD(&sql, column);
        ADD(&sql, descending ? " DESC" : by_age ? "" : " NULLS LAST");
    }
    ADD(&sql, descending ? ", id DESC" : ", id");
    ADD(&sql, " LIMIT ? OFFSET ?", PAGE(page));
    return rt_query(db, sql.text, sql.values);
}

#define PAIRS                                                                                      \
    " FROM results a INDEXED BY results_current CROSS JOIN results b INDEXED BY results_current"   \
    " USING (" CONDITION_COLUMNS ", " SUBJECT_COLUMNS ")"                                          \
    " WHERE a.is_current AND b.is_current AND a.machine = ? AND b.machine = ?"

int64_t rt_pairs_count(rt_db *db, const char *machine, const char *other)
{
    return SCALAR(db, "SELECT count(*)" PAIRS, TEXT(machine), TEXT(other));
}

rt_cursor rt_pairs_list(rt_db *db, const char *machine, const char *other, rt_page page)
{
    return QUERY(db,
                 "SELECT a.id, b.id" PAIRS " ORDER BY " CONDITION_COLUMNS ", " SUBJECT_COLUMNS
                 " LIMIT ? OFFSET ?",
                 TEXT(machine), TEXT(other), PAGE(page));
}

bool rt_ids_next(rt_cursor *rows, int64_t *ids, size_t count)
{
    if (!rt_step(rows))
        return false;
    for (size_t i = 0; i < count; i++)
        ids[i] = rt_take_int(rows);
    return true;
}
