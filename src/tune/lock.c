#include "tune/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Local and open to all: /tmp may be private to a job or a service, and /run/lock to root. */
#define DEFAULT_PATH "/dev/shm/redtune-timing.lock"

/* The file may be another user's. flock needs it only for reading, and fs.protected_regular refuses
 * O_CREAT on it. Nothing is ever written, and no link is followed. */
static int open_shared(const char *path)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    mode_t mask = umask(0);
    int file = open(path, flags | O_CREAT | O_EXCL, 0644);
    umask(mask);
    return file < 0 && errno == EEXIST ? open(path, flags) : file;
}

static bool still_named(int file, const char *path)
{
    struct stat held, named;
    return fstat(file, &held) == 0 && lstat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

bool rt_timing_lock(rt_error *error)
{
    const char *path = getenv("REDTUNE_LOCK");
    if (!path || !*path)
        path = DEFAULT_PATH;
    for (;;) {
        int file = open_shared(path);
        if (file < 0 || (flock(file, LOCK_EX) != 0 && errno != EINTR))
            return rt_fail(error, RT_ERROR_IO,
                           "cannot take the timing lock %s: %s; REDTUNE_LOCK can name another file",
                           path, strerror(errno));
        /* systemd removes a user's files from /dev/shm at logout. */
        if (still_named(file, path) && flock(file, LOCK_EX | LOCK_NB) == 0)
            return true;
        close(file);
    }
}
