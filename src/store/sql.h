/* Private to src/store: connections, statements and the values that go in and out of them. */
#ifndef RT_STORE_SQL_H
#define RT_STORE_SQL_H

#include "runtime/problem.h"
#include "store/records.h"

#include <sqlite3.h>

enum { RT_CACHED_STATEMENTS = 64, RT_MAX_VALUES = 64, RT_SQL_SIZE = 4096 };

struct rt_db {
    rt_store *store;
    const char *path; /* for messages */
    sqlite3 *sqlite;
    sqlite3_stmt *statements[RT_CACHED_STATEMENTS];
    size_t next_evicted;
    rt_error error; /* of kind RT_ERROR_NONE until something fails */
    rt_db *next_idle;
};

/* Makes the transaction fail with SQLite's last error, in a user's words. Returns false. */
bool rt_db_fail_sqlite(rt_db *db);
bool rt_db_damaged(rt_db *db, const char *cause);

/* Runs statements that take no values. */
bool rt_db_script(rt_db *db, const char *sql);

/* Ends every cursor. */
void rt_db_reset(rt_db *db);
void rt_db_disconnect(rt_db *db);

/* Values */

typedef struct {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT or SQLITE_NULL */
    union {
        int64_t integer;
        double real; /* SQLite takes NaN for NULL */
        const char *text;
    };
} rt_value;

#define INT(value) ((rt_value){SQLITE_INTEGER, .integer = (int64_t)(value)})
#define REAL(value) ((rt_value){SQLITE_FLOAT, .real = (value)})
#define TEXT(value) ((rt_value){SQLITE_TEXT, .text = (value)})
#define NONE ((rt_value){SQLITE_NULL, .integer = 0})
#define INT_OR_NULL(value) ((value) ? INT(value) : NONE)
#define TEXT_OR_NULL(value) ((value)[0] ? TEXT(value) : NONE)

#define SHAPE_COLUMNS "shape_outer, shape_length, shape_inner"
#define SHAPE(s) INT((s).outer), INT((s).length), INT((s).inner)
#define SUBJECT_COLUMNS "op, dtype, " SHAPE_COLUMNS
#define SUBJECT(s) TEXT((s).op), TEXT(rt_dtypes[(s).dtype].name), SHAPE((s).shape)
#define CONFIG_COLUMNS "chunk, threads, variant"
#define CONFIG(c) INT_OR_NULL((c).chunk), INT_OR_NULL((c).threads), TEXT_OR_NULL((c).variant)
#define CONDITION_COLUMNS "tolerance, cache, max_threads"
#define CONDITIONS(c) REAL((c).tolerance), TEXT(rt_conditions_cache(&(c))), INT((c).max_threads)
#define PAGE(p) INT((p).limit), INT((p).offset)

/* Statements. Each macro takes the SQL and then its values, if any. */

#define STATEMENT(...) STATEMENT_(__VA_ARGS__, {0})
#define STATEMENT_(sql, ...) sql, ((const rt_value[]){__VA_ARGS__})

/* values end in one of type 0. */
rt_cursor rt_query(rt_db *db, const char *sql, const rt_value *values);
#define QUERY(db, ...) rt_query(db, STATEMENT(__VA_ARGS__))

/* Returns how many rows changed. */
int64_t rt_execute(rt_db *db, const char *sql, const rt_value *values);
#define EXECUTE(db, ...) rt_execute(db, STATEMENT(__VA_ARGS__))

/* The first column of the first row; 0 if there is none. */
int64_t rt_scalar(rt_db *db, const char *sql, const rt_value *values);
#define SCALAR(db, ...) rt_scalar(db, STATEMENT(__VA_ARGS__))

/* A statement put together from parts. All zeros is the empty one. */
typedef struct {
    char text[RT_SQL_SIZE];
    rt_value values[RT_MAX_VALUES];
    size_t value_count;
} rt_sql;

void rt_sql_add(rt_sql *sql, const char *text, const rt_value *values);
#define ADD(sql, ...) rt_sql_add(sql, STATEMENT(__VA_ARGS__))

/* Adds " AND ..." for each field that is set. */
void rt_sql_select(rt_sql *sql, const rt_selection *selection);

/* Rows. The rt_take functions read one column after another. */

bool rt_step(rt_cursor *row);
void rt_finish(rt_cursor *row);

int64_t rt_take_int(rt_cursor *row);
double rt_take_real(rt_cursor *row);
/* Lasts until the next step. */
const char *rt_take_text(rt_cursor *row);
#define TAKE_TEXT(row, array) RT_SET_TEXT(array, rt_take_text(row))

redtune_dtype rt_take_dtype(rt_cursor *row);
rt_shape rt_take_shape(rt_cursor *row);
void rt_take_subject(rt_cursor *row, rt_subject *subject);
void rt_take_config(rt_cursor *row, rt_named_config *config);
void rt_take_conditions(rt_cursor *row, rt_conditions *conditions);

#endif
