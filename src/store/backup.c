#include "base/file.h"
#include "store/connection.h"
#include "store/disk.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool check_target(const rt_store *store, const char *path, rt_error *error)
{
    if (store->source == RT_SOURCE_EMPTY)
        return rt_fail(error, RT_ERROR_NOT_FOUND, "there is no database at %s", store->path);
    struct stat info;
    return stat(path, &info) != 0 || S_ISREG(info.st_mode) ||
           rt_fail(error, RT_ERROR_INVALID, "cannot back up to %s: it is no regular file", path);
}

static void copy_pages(rt_db *source, const char *temporary, const char *path)
{
    rt_db copy = {.path = path};
    /* Debian's SQLite takes a name that starts with "file:" for a URI. */
    char *name = realpath(temporary, NULL);
    if (!name) {
        rt_disk_fail(path, &source->error);
        return;
    }
    if (sqlite3_open_v2(name, &copy.sqlite, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        rt_db_fail_sqlite(&copy);
    free(name);
    if (rt_db_script(&copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")) {
        sqlite3_backup *backup = sqlite3_backup_init(copy.sqlite, "main", source->sqlite, "main");
        int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
        sqlite3_backup_finish(backup);
        if (status != SQLITE_DONE)
            rt_db_fail_sqlite(&copy);
    }
    /* The copy inherits WAL mode, in which reading it would need a writable folder. */
    rt_db_script(&copy, "PRAGMA journal_mode = DELETE");
    if (!rt_db_ok(&copy))
        rt_db_fail(source, &copy.error);
    rt_db_disconnect(&copy);
}

bool rt_store_backup(rt_store *store, const char *path, rt_error *error)
{
    rt_new_file file;
    if (!check_target(store, path, error) || !rt_new_file_open(&file, path, 0600, error))
        return false;
    rt_db *db = rt_store_read(store, error);
    if (db) {
        /* A damaged database must not replace a good backup. */
        rt_cursor verdict = QUERY(db, "PRAGMA quick_check(1)");
        if (rt_step(&verdict) && strcmp(rt_take_text(&verdict), "ok") != 0)
            rt_db_damaged(db, "it fails SQLite's quick_check");
        rt_finish(&verdict);
        if (rt_db_ok(db))
            copy_pages(db, file.temporary, path);
    }
    if (db && rt_db_end(db, error))
        return rt_new_file_commit(&file, error);
    rt_new_file_abandon(&file);
    return false;
}
