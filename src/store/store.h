/* The database: one SQLite file, shared by threads and processes. docs/schema.md has its tables.
 *
 * All work happens between rt_store_read or rt_store_write and rt_db_end. The first failure sticks
 * to the transaction: later calls do nothing and find nothing, and rt_db_end reports it. So trust
 * nothing that was read until rt_db_end has returned true. */
#ifndef RT_STORE_STORE_H
#define RT_STORE_STORE_H

#include "base/error.h"

#include <redtune.h>

typedef struct rt_store rt_store;
typedef struct rt_db rt_db;

typedef enum {
    RT_STORE_READ,   /* creates nothing: a file that does not exist reads as empty */
    RT_STORE_WRITE,  /* creates the file, and its folder, private to the user */
    RT_STORE_DAEMON, /* like RT_STORE_WRITE, but only one at a time */
} rt_store_mode;

typedef struct {
    const char *path;
    rt_store_mode mode;
    /* Whether a plug-in of that name is loaded, with another hash. May be NULL. */
    bool (*plugin_differs)(void *context, const char *name, redtune_dtype dtype, const char *hash);
    void *context;
} rt_store_options;

/* Refuses a foreign, newer or damaged file without changing it, and upgrades an older one. */
rt_store *rt_store_open(const rt_store_options *options, rt_error *error);
void rt_store_close(rt_store *store);

/* The name of the network file system that holds the database, or NULL if it is local. */
const char *rt_store_network(const rt_store *store);

/* Writes a checked, consistent copy to a private file, by rename. */
bool rt_store_backup(rt_store *store, const char *path, rt_error *error);

/* A snapshot. Readers do not wait for each other or, on a local disk, for the writer. */
rt_db *rt_store_read(rt_store *store, rt_error *error);

/* The one writer, across processes too. */
rt_db *rt_store_write(rt_store *store, rt_error *error);

/* Commits to the disk, or after a failure rolls back. Ends every cursor. */
bool rt_db_end(rt_db *db, rt_error *error);

/* Makes the transaction fail, unless it already has. Returns false. */
bool rt_db_fail(rt_db *db, const rt_error *error);
bool rt_db_ok(const rt_db *db);

/* The rows of one query. A transaction has one cursor at a time from each function. */
typedef struct {
    rt_db *db;
    struct sqlite3_stmt *statement; /* NULL after a failure or the last row */
    int column;
} rt_cursor;

typedef struct {
    int64_t offset, limit;
} rt_page;

#define RT_ALL_ROWS ((rt_page){0, -1})

/* The pages in use and free, in bytes. */
int64_t rt_db_bytes(rt_db *db);

#endif
