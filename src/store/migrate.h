/* Private to src/store. The schema's version is the number of the last file in sql/. */
#ifndef RT_STORE_MIGRATE_H
#define RT_STORE_MIGRATE_H

#include "store/sql.h"

int rt_schema_latest(void);

/* The file's version: 0 if it is empty. A foreign or newer file fails the transaction. */
int rt_schema_version(rt_db *db);

/* Applies the migrations that the file lacks. Call it inside a write transaction. */
void rt_schema_migrate(rt_db *db);

#endif
