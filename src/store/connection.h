/* Private to src/store: the store's state, and its connections. */
#ifndef RT_STORE_CONNECTION_H
#define RT_STORE_CONNECTION_H

#include "store/sql.h"

#include <pthread.h>

/* How long anything waits for a lock that another process holds. */
enum { RT_STORE_PATIENCE_MS = 30000 };

typedef enum {
    RT_SOURCE_FILE,
    RT_SOURCE_FROZEN, /* a file that cannot have side files, read as if nobody could change it */
    RT_SOURCE_EMPTY,  /* no file: each connection has the bare schema in memory */
} rt_store_source;

struct rt_store {
    rt_store_options options;
    char *path; /* absolute and free of links, so that every process finds the same lock file */
    rt_store_source source;
    const char *network;
    int locks; /* takes locks; -1 when reading */
    int probe; /* tests them, this process's too; -1 if there is no lock file */

    pthread_mutex_t write_mutex;
    rt_db writer;

    pthread_mutex_t pool_mutex;
    rt_db *idle;
    size_t idle_count;
};

/* A failure sticks to db, which still needs rt_db_disconnect. */
bool rt_db_connect(rt_db *db, rt_store *store, bool writes);

/* Admits one writer at a time. SQLite's own lock would let a checkpoint overlap a write. */
bool rt_store_lock(rt_store *store, rt_error *error);
void rt_store_unlock(rt_store *store);

/* Ends the transaction, if one is open, and clears its failure. */
bool rt_db_conclude(rt_db *db, rt_error *error);

#endif
