#include "store/sql.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <string.h>

bool rt_db_ok(const rt_db *db)
{
    return db->error.kind == RT_ERROR_NONE;
}

bool rt_db_fail(rt_db *db, const rt_error *error)
{
    if (rt_db_ok(db))
        db->error = *error;
    return false;
}

bool rt_db_damaged(rt_db *db, const char *cause)
{
    return rt_db_ok(db) &&
           rt_fail(&db->error, RT_ERROR_IO,
                   "the database %s is damaged (%s); restore a backup, or move it aside", db->path,
                   cause);
}

bool rt_db_fail_sqlite(rt_db *db)
{
    if (!rt_db_ok(db))
        return false;
    rt_error *error = &db->error;
    /* sqlite3_system_errno is not set by a failed commit, which is where a quota shows. */
    int cause = errno, code = sqlite3_errcode(db->sqlite) & 0xff;
    const char *words = sqlite3_errmsg(db->sqlite);
    if (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) {
        if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
            code = SQLITE_FULL;
        if (cause)
            words = strerror(cause);
    }
    switch (code) {
    case SQLITE_FULL:
        return rt_fail(error, RT_ERROR_UNAVAILABLE,
                       "the disk that holds %s is full (%s); what was stored before is intact",
                       db->path, words);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return rt_fail(error, RT_ERROR_UNAVAILABLE, "the database %s is locked by another program",
                       db->path);
    case SQLITE_READONLY:
        return rt_fail(error, RT_ERROR_IO, "the database %s or its folder is read-only", db->path);
    case SQLITE_NOTADB:
        return rt_fail(error, RT_ERROR_IO,
                       "%s is not a redtune database, or is damaged: it has no SQLite header",
                       db->path);
    case SQLITE_CORRUPT:
        return rt_db_damaged(db, words);
    case SQLITE_NOMEM:
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    default:
        return rt_fail(error, RT_ERROR_IO, "cannot use the database %s: %s", db->path, words);
    }
}

bool rt_db_script(rt_db *db, const char *sql)
{
    errno = 0;
    return rt_db_ok(db) &&
           (sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL) == SQLITE_OK || rt_db_fail_sqlite(db));
}

void rt_db_reset(rt_db *db)
{
    for (size_t i = 0; i < RT_CACHED_STATEMENTS; i++)
        if (sqlite3_stmt_busy(db->statements[i]))
            sqlite3_reset(db->statements[i]);
}

void rt_db_disconnect(rt_db *db)
{
    for (size_t i = 0; i < RT_CACHED_STATEMENTS; i++) {
        sqlite3_finalize(db->statements[i]);
        db->statements[i] = NULL;
    }
    sqlite3_close(db->sqlite);
    db->sqlite = NULL;
}

static sqlite3_stmt *prepare(rt_db *db, const char *sql)
{
    for (size_t i = 0; i < RT_CACHED_STATEMENTS; i++) {
        if (db->statements[i] && strcmp(sqlite3_sql(db->statements[i]), sql) == 0) {
            sqlite3_reset(db->statements[i]);
            return db->statements[i];
        }
    }
    sqlite3_stmt **slot;
    do
        slot = &db->statements[db->next_evicted++ % RT_CACHED_STATEMENTS];
    while (sqlite3_stmt_busy(*slot));
    sqlite3_finalize(*slot);
    errno = 0;
    if (sqlite3_prepare_v3(db->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, slot, NULL) != SQLITE_OK)
        rt_db_fail_sqlite(db);
    return *slot;
}

static int bind_value(sqlite3_stmt *statement, int position, const rt_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, position, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, position, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, position, value->text, -1, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_null(statement, position);
    }
}

rt_cursor rt_query(rt_db *db, const char *sql, const rt_value *values)
{
    sqlite3_stmt *statement = rt_db_ok(db) ? prepare(db, sql) : NULL;
    for (int i = 0; statement && values[i].type; i++)
        if (bind_value(statement, i + 1, &values[i]) != SQLITE_OK)
            rt_db_fail_sqlite(db);
    return (rt_cursor){db, statement, 0};
}

bool rt_step(rt_cursor *row)
{
    if (row->statement && rt_db_ok(row->db)) {
        row->column = errno = 0;
        int status = sqlite3_step(row->statement);
        if (status == SQLITE_ROW)
            return true;
        if (status != SQLITE_DONE)
            rt_db_fail_sqlite(row->db);
    }
    rt_finish(row);
    return false;
}

void rt_finish(rt_cursor *row)
{
    sqlite3_reset(row->statement);
    row->statement = NULL;
}

int64_t rt_execute(rt_db *db, const char *sql, const rt_value *values)
{
    rt_cursor rows = rt_query(db, sql, values);
    while (rt_step(&rows))
        continue;
    return rt_db_ok(db) ? sqlite3_changes64(db->sqlite) : 0;
}

int64_t rt_scalar(rt_db *db, const char *sql, const rt_value *values)
{
    rt_cursor row = rt_query(db, sql, values);
    int64_t value = rt_step(&row) ? rt_take_int(&row) : 0;
    rt_finish(&row);
    return value;
}

void rt_sql_add(rt_sql *sql, const char *text, const rt_value *values)
{
    size_t used = strlen(sql->text), length = strlen(text);
    assert(used + length < RT_SQL_SIZE);
    memcpy(sql->text + used, text, length + 1);
    for (; values->type; values++) {
        assert(sql->value_count + 1 < RT_MAX_VALUES);
        sql->values[sql->value_count++] = *values;
    }
}

int64_t rt_take_int(rt_cursor *row)
{
    return sqlite3_column_int64(row->statement, row->column++);
}

double rt_take_real(rt_cursor *row)
{
    sqlite3_value *value = sqlite3_column_value(row->statement, row->column++);
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

const char *rt_take_text(rt_cursor *row)
{
    const unsigned char *text = sqlite3_column_text(row->statement, row->column++);
    return text ? (const char *)text : "";
}

int64_t rt_db_bytes(rt_db *db)
{
    int64_t pages = SCALAR(db, "PRAGMA page_count");
    return pages * SCALAR(db, "PRAGMA page_size");
}
