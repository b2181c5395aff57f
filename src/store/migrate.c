#include "store/migrate.h"

#include "base/embedded.h"

#include <stdio.h>

enum { APPLICATION_ID = 0x5254554e }; /* "RTUN" */

extern const rt_embedded rt_migrations[];

int rt_schema_latest(void)
{
    int count = 0;
    while (rt_migrations[count].name)
        count++;
    return count;
}

int rt_schema_version(rt_db *db)
{
    int64_t application = SCALAR(db, "PRAGMA application_id");
    int64_t version = SCALAR(db, "PRAGMA user_version");
    bool empty = !application && !version && !SCALAR(db, "SELECT count(*) FROM sqlite_schema");
    if (!rt_db_ok(db) || empty)
        return 0;
    if (application != APPLICATION_ID || version < 1)
        rt_error_set(&db->error, RT_ERROR_IO,
                     "%s is not a redtune database: it is another program's SQLite file", db->path);
    else if (version > rt_schema_latest())
        rt_error_set(&db->error, RT_ERROR_IO,
                     "the database %s was written by a newer redtune (schema version %d; this one "
                     "knows up to %d); upgrade redtune",
                     db->path, (int)version, rt_schema_latest());
    return rt_db_ok(db) ? (int)version : 0;
}

void rt_schema_migrate(rt_db *db)
{
    for (int version = rt_schema_version(db); rt_migrations[version].name; version++) {
        char stamp[96];
        snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                 APPLICATION_ID, version + 1);
        rt_db_script(db, rt_migrations[version].data);
        rt_db_script(db, stamp);
    }
}
