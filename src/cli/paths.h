/* Where the database and the files beside it are. The caller frees each path. */
#ifndef RT_CLI_PATHS_H
#define RT_CLI_PATHS_H

#include "cli/args.h"

/* --db, or the default. NULL if there is no home to put that in. */
char *rt_database_path(const rt_args *args, rt_error *error);

char *rt_path_with(const char *path, const char *suffix);

/* Beside a database while a daemon has it. */
#define RT_URL_SUFFIX ".url"

bool rt_is_database(const char *path);

/* Refuses an output file that is the command's database, one of the files beside it, or any
 * database that is open. */
bool rt_check_output(const rt_args *args, const char *output, rt_error *error);

/* For commands whose whole job is the content of the database: a mistyped path must not pass. */
bool rt_check_database_exists(const rt_args *args, rt_error *error);

#endif
