#include "cli/paths.h"

#include "cli/must.h"
#include "server/http/token.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *rt_path_with(const char *path, const char *suffix)
{
    char *joined;
    return rt_must(asprintf(&joined, "%s%s", path, suffix) < 0 ? NULL : joined);
}

char *rt_database_path(const rt_args *args, rt_error *error)
{
    const char *given = rt_arg(args, "db"), *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (given)
        return rt_path_with(given, "");
    if (state && *state == '/')
        return rt_path_with(state, "/redtune/redtune.db");
    if (home && *home)
        return rt_path_with(home, "/.local/state/redtune/redtune.db");
    rt_error_set(error, RT_ERROR_INVALID, "neither $XDG_STATE_HOME nor $HOME is set: give --db");
    return NULL;
}

static bool exists_beside(const char *path, const char *suffix)
{
    char *beside = rt_path_with(path, suffix);
    bool exists = access(beside, F_OK) == 0;
    free(beside);
    return exists;
}

bool rt_is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char head[sizeof magic];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool is = fread(head, sizeof head, 1, file) == 1 && memcmp(head, magic, sizeof head) == 0;
    fclose(file);
    return is;
}

bool rt_check_output(const rt_args *args, const char *output, rt_error *error)
{
    static const char *const suffixes[] = {"",         "-wal",  "-shm",
                                           "-journal", "-lock", RT_TOKEN_SUFFIX};
    struct stat target, own;
    char *database = stat(output, &target) == 0 ? rt_database_path(args, error) : NULL;
    bool clashes = false;
    for (size_t i = 0; database && i < RT_COUNT(suffixes); i++) {
        char *path = rt_path_with(database, suffixes[i]);
        clashes |=
            stat(path, &own) == 0 && own.st_dev == target.st_dev && own.st_ino == target.st_ino;
        free(path);
    }
    free(database);
    if (clashes)
        return rt_fail(error, RT_ERROR_INVALID, "writing to %s would destroy the database", output);
    char *real = realpath(output, NULL);
    bool in_use = real && (exists_beside(real, "-wal") || exists_beside(real, "-journal") ||
                           exists_beside(real, RT_URL_SUFFIX));
    free(real);
    return !in_use || rt_fail(error, RT_ERROR_CONFLICT,
                              "writing to %s would destroy a database in use", output);
}

bool rt_check_database_exists(const rt_args *args, rt_error *error)
{
    char *database = rt_database_path(args, error);
    bool ok = database && (access(database, F_OK) == 0 ||
                           rt_fail(error, RT_ERROR_IO, "cannot read the database %s: %s", database,
                                   strerror(errno)));
    free(database);
    return ok;
}
