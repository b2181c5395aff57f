#include "store/connection.h"

#include "store/disk.h"
#include "store/migrate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_IDLE_READERS = 8 };

/* plugin_differs(op, dtype, hash) */
static void plugin_differs(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const rt_store_options *options = sqlite3_user_data(call);
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    const char *type = (const char *)sqlite3_value_text(arguments[1]);
    const char *hash = (const char *)sqlite3_value_text(arguments[2]);
    redtune_dtype dtype;
    rt_error ignored;
    sqlite3_result_int(call, options->plugin_differs && name && type && hash &&
                                 rt_dtype_parse(type, &dtype, &ignored) &&
                                 options->plugin_differs(options->context, name, dtype, hash));
}

static char *uri_of(const rt_store *store)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    if (store->source == RT_SOURCE_EMPTY) {
        sqlite3_str_appendall(uri, ":memory:");
    } else {
        for (const char *at = store->path; *at; at++)
            sqlite3_str_appendf(uri, strchr("%?#", *at) ? "%%%02x" : "%c", (unsigned char)*at);
        if (store->source == RT_SOURCE_FROZEN)
            sqlite3_str_appendall(uri, "?immutable=1");
    }
    return sqlite3_str_finish(uri);
}

bool rt_db_connect(rt_db *db, rt_store *store, bool writes)
{
    *db = (rt_db){.store = store, .path = store->path};
    char *uri = uri_of(store);
    if (!uri)
        return rt_fail(&db->error, RT_ERROR_MEMORY, "out of memory");
    /* Readers too open for writing, or the last to leave could not remove the side files. */
    int status = sqlite3_open_v2(
        uri, &db->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_free(uri);
    if (status != SQLITE_OK ||
        sqlite3_create_function(db->sqlite, "plugin_differs", 3, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                &store->options, plugin_differs, NULL, NULL) != SQLITE_OK)
        return rt_db_fail_sqlite(db);
    sqlite3_busy_timeout(db->sqlite, RT_STORE_PATIENCE_MS);
    if (store->source == RT_SOURCE_EMPTY)
        rt_schema_migrate(db);
    return rt_db_script(db, writes ? "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;"
                                     "PRAGMA secure_delete = OFF; PRAGMA cache_size = -32768;"
                                     "PRAGMA journal_size_limit = 8388608"
                                   : "PRAGMA query_only = ON");
}

bool rt_db_conclude(rt_db *db, rt_error *error)
{
    rt_db_reset(db);
    if (db->sqlite && !sqlite3_get_autocommit(db->sqlite)) {
        EXECUTE(db, "COMMIT");
        if (!sqlite3_get_autocommit(db->sqlite))
            sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    }
    if (rt_db_ok(db))
        return true;
    *error = db->error;
    db->error.kind = RT_ERROR_NONE;
    return false;
}

bool rt_store_lock(rt_store *store, rt_error *error)
{
    if (store->locks < 0)
        return rt_fail(error, RT_ERROR_CONFLICT, "the database %s is open for reading only",
                       store->path);
    pthread_mutex_lock(&store->write_mutex);
    if (rt_lock_take(store->locks, RT_LOCK_WRITER, RT_STORE_PATIENCE_MS))
        return true;
    if (errno == EAGAIN)
        rt_error_set(error, RT_ERROR_UNAVAILABLE,
                     "another redtune has been writing to %s for more than %d s", store->path,
                     RT_STORE_PATIENCE_MS / 1000);
    else
        rt_disk_fail(store->path, error);
    pthread_mutex_unlock(&store->write_mutex);
    return false;
}

void rt_store_unlock(rt_store *store)
{
    rt_lock_drop(store->locks, RT_LOCK_WRITER);
    pthread_mutex_unlock(&store->write_mutex);
}

/* Returns db, or after a failure ends its transaction. */
static rt_db *begun(rt_db *db, rt_error *error)
{
    if (rt_db_ok(db))
        return db;
    rt_db_end(db, error);
    return NULL;
}

rt_db *rt_store_write(rt_store *store, rt_error *error)
{
    if (!rt_store_lock(store, error))
        return NULL;
    rt_db *db = &store->writer;
    /* In WAL mode SQLite would go on writing to a file that nobody can open again. */
    int has_moved = 0;
    sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_HAS_MOVED, &has_moved);
    if (has_moved)
        rt_error_set(&db->error, RT_ERROR_IO,
                     "the database %s was deleted or replaced while it was open; restart redtune",
                     store->path);
    EXECUTE(db, "BEGIN IMMEDIATE");
    rt_schema_version(db); /* a newer redtune may have upgraded the file since it was opened */
    return begun(db, error);
}

rt_db *rt_store_read(rt_store *store, rt_error *error)
{
    pthread_mutex_lock(&store->pool_mutex);
    rt_db *db = store->idle;
    if (db) {
        store->idle = db->next_idle;
        store->idle_count--;
    }
    pthread_mutex_unlock(&store->pool_mutex);
    if (!db) {
        db = malloc(sizeof *db);
        if (!db) {
            rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
            return NULL;
        }
        if (!rt_db_connect(db, store, false)) {
            *error = db->error;
            rt_db_disconnect(db);
            free(db);
            return NULL;
        }
    }
    EXECUTE(db, "BEGIN");
    return begun(db, error);
}

bool rt_db_end(rt_db *db, rt_error *error)
{
    rt_store *store = db->store;
    bool ok = rt_db_conclude(db, error);
    if (db == &store->writer) {
        sqlite3_db_release_memory(db->sqlite);
        rt_store_unlock(store);
        return ok;
    }
    pthread_mutex_lock(&store->pool_mutex);
    bool kept = store->idle_count < MAX_IDLE_READERS;
    if (kept) {
        db->next_idle = store->idle;
        store->idle = db;
        store->idle_count++;
    }
    pthread_mutex_unlock(&store->pool_mutex);
    if (!kept) {
        rt_db_disconnect(db);
        free(db);
    }
    return ok;
}
