#include "cli/whereabouts.h"

#include "base/file.h"
#include "base/read_file.h"
#include "cli/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

int rt_whereabouts_publish(const char *database, const char *url, rt_error *error)
{
    char *path = rt_path_with(database, RT_URL_SUFFIX);
    rt_new_file file;
    int held = -1;
    if (rt_new_file_open(&file, path, 0600, error)) {
        fprintf(file.stream, "%s\n", url);
        /* Locked before it has its name; the copy of the descriptor keeps the lock. */
        held = fcntl(fileno(file.stream), F_DUPFD_CLOEXEC, 0);
        flock(held, LOCK_EX | LOCK_NB);
        if (!rt_new_file_commit(&file, error)) {
            close(held);
            held = -1;
        }
    }
    free(path);
    return held;
}

void rt_whereabouts_withdraw(const char *database, int held)
{
    if (held < 0)
        return;
    char *path = rt_path_with(database, RT_URL_SUFFIX);
    unlink(path);
    close(held);
    free(path);
}

char *rt_whereabouts_find(const char *database)
{
    char *path = rt_path_with(database, RT_URL_SUFFIX), *url = NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    rt_error ignored;
    size_t size = 0;
    if (fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        url = rt_read_file(path, 1024, &size, &ignored);
    while (url && size > 0 && strchr("/\n", url[size - 1]))
        url[--size] = '\0';
    if (fd >= 0)
        close(fd);
    free(path);
    return url;
}
