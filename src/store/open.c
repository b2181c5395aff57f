/* Decides what a path holds and how it can be used. */
#include "store/connection.h"
#include "store/disk.h"
#include "store/migrate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A killed daemon's lock outlives it by as long as a child takes to exec. */
enum { DAEMON_PATIENCE_MS = 200 };

static void close_readers(rt_store *store)
{
    while (store->idle) {
        rt_db *db = store->idle;
        store->idle = db->next_idle;
        rt_db_disconnect(db);
        free(db);
    }
    store->idle_count = 0;
}

static bool read_version(rt_store *store, int *version, rt_error *error)
{
    rt_db *db = rt_store_read(store, error);
    if (!db)
        return false;
    *version = rt_schema_version(db);
    return rt_db_end(db, error);
}

/* WAL needs shared memory, which hosts cannot share, so a network file system gets a journal. */
static void set_journal_mode(rt_store *store)
{
    rt_db *db = &store->writer;
    const char *sql = store->network ? "PRAGMA journal_mode = DELETE" : "PRAGMA journal_mode = WAL";
    /* The switch may fail at once beside a reader, whatever the busy timeout. */
    for (int tries = 0; rt_db_ok(db); tries++) {
        int status = sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL);
        if (status == SQLITE_OK)
            return;
        if (status != SQLITE_BUSY || tries == 200)
            rt_db_fail_sqlite(db);
        usleep(10000);
    }
}

static bool open_writer(rt_store *store, int version, rt_error *error)
{
    store->locks = rt_lock_open(store->path, true);
    if (store->locks < 0)
        return rt_disk_fail(store->path, error);
    if (store->options.mode == RT_STORE_DAEMON &&
        !rt_lock_take(store->locks, RT_LOCK_DAEMON, DAEMON_PATIENCE_MS))
        return errno != EAGAIN
                   ? rt_disk_fail(store->path, error)
                   : rt_fail(error, RT_ERROR_CONFLICT,
                             "another daemon is already running on the database %s", store->path);
    close_readers(store); /* they would keep the journal mode from changing */
    if (!rt_store_lock(store, error))
        return false;
    rt_db *db = &store->writer;
    rt_db_connect(db, store, true);
    if (version == 0)
        rt_db_script(db, "PRAGMA auto_vacuum = INCREMENTAL");
    set_journal_mode(store);
    if (version < rt_schema_latest()) {
        EXECUTE(db, "BEGIN IMMEDIATE");
        rt_schema_migrate(db);
    }
    bool ok = rt_db_conclude(db, error);
    rt_store_unlock(store);
    return ok;
}

static bool open_for_reading(rt_store *store, rt_error *error)
{
    /* Even a reader makes side files. A read-only or full disk refuses them, but while they hold
     * nothing the main file is all there is. */
    bool whole = rt_disk_size(store->path, "-wal") < 0;
    if (whole && access(store->path, W_OK) != 0)
        store->source = RT_SOURCE_FROZEN;
    int version = 0;
    if (!read_version(store, &version, error)) {
        if (rt_disk_size(store->path, "-wal") > 0 || rt_disk_size(store->path, "-journal") > 0)
            return false;
        close_readers(store);
        store->source = RT_SOURCE_FROZEN;
        if (!read_version(store, &version, error))
            return false;
    }
    if (version == 0) {
        close_readers(store);
        store->source = RT_SOURCE_EMPTY;
    } else if (version < rt_schema_latest()) {
        store->source = RT_SOURCE_FILE;
        return open_writer(store, version, error);
    }
    return true;
}

static bool open_path(rt_store *store, const char *path, rt_error *error)
{
    bool reads = store->options.mode == RT_STORE_READ;
    if (!*path)
        return rt_fail(error, RT_ERROR_INVALID, "the database's path is empty");
    if (!reads && !rt_disk_create(path, error))
        return false;
    store->path = realpath(path, NULL);
    if (!store->path && reads && errno == ENOENT) {
        store->source = RT_SOURCE_EMPTY;
        store->path = strdup(path);
        return store->path || rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    }
    struct stat info;
    if (!store->path || stat(store->path, &info) != 0 || access(store->path, R_OK) != 0)
        return rt_fail(error, RT_ERROR_IO, "cannot read the database %s: %s", path,
                       strerror(errno));
    if (!S_ISREG(info.st_mode))
        return rt_fail(error, RT_ERROR_IO, "%s is not a redtune database: it is %s", path,
                       S_ISDIR(info.st_mode) ? "a folder" : "no regular file");
    store->network = rt_disk_network(store->path);
    if (reads)
        return open_for_reading(store, error);
    if (access(store->path, W_OK) != 0)
        return rt_disk_fail(store->path, error);
    int version;
    return read_version(store, &version, error) && open_writer(store, version, error);
}

/* SQLite's allocation statistics put every connection behind one mutex. */
static void configure_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

rt_store *rt_store_open(const rt_store_options *options, rt_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_sqlite);
    rt_store *store = calloc(1, sizeof *store);
    if (!store) {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    store->options = *options;
    store->locks = store->probe = -1;
    pthread_mutex_init(&store->write_mutex, NULL);
    pthread_mutex_init(&store->pool_mutex, NULL);
    if (!open_path(store, options->path, error)) {
        rt_store_close(store);
        return NULL;
    }
    store->probe = rt_lock_open(store->path, false);
    return store;
}

void rt_store_close(rt_store *store)
{
    if (!store)
        return;
    close_readers(store);
    rt_db_disconnect(&store->writer);
    if (store->locks >= 0)
        close(store->locks);
    if (store->probe >= 0)
        close(store->probe);
    pthread_mutex_destroy(&store->write_mutex);
    pthread_mutex_destroy(&store->pool_mutex);
    free(store->path);
    free(store);
}

const char *rt_store_network(const rt_store *store)
{
    return store->network;
}
