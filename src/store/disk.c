#include "store/disk.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

bool rt_disk_fail(const char *path, rt_error *error)
{
    if (errno == ENOSPC || errno == EDQUOT)
        return rt_fail(error, RT_ERROR_UNAVAILABLE, "the disk that holds %s is full (%s)", path,
                       strerror(errno));
    if (errno == EROFS || errno == EACCES || errno == EPERM)
        return rt_fail(error, RT_ERROR_IO, "the database %s or its folder is read-only (%s)", path,
                       strerror(errno));
    if (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP)
        return rt_fail(error, RT_ERROR_IO,
                       "the file system that holds %s has no locks; keep it on a local disk", path);
    return rt_fail(error, RT_ERROR_IO, "cannot use the database %s: %s", path, strerror(errno));
}

static bool join(char name[PATH_MAX], const char *path, const char *suffix)
{
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_MAX, "%s%s", path, suffix) < PATH_MAX;
}

bool rt_disk_create(const char *path, rt_error *error)
{
    char folder[PATH_MAX];
    if (access(path, F_OK) == 0)
        return true;
    if (!join(folder, path, ""))
        return rt_disk_fail(path, error);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, 0700) != 0 && errno != EEXIST)
            return rt_disk_fail(path, error);
        *slash = '/';
    }
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return rt_disk_fail(path, error);
    close(file);
    return true;
}

const char *rt_disk_network(const char *path)
{
    static const struct {
        uint32_t magic;
        const char *name;
    } systems[] = {
        {0x6969, "NFS"},        {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"},
        {0x19830326, "BeeGFS"}, {0x00c36400, "CephFS"}, {0xaad7aaea, "PanFS"},
        {0xff534d42, "CIFS"},   {0xfe534d42, "SMB"},    {0x5346414f, "AFS"},
        {0x6b414653, "AFS"},    {0x01021997, "9P"},     {0x65735546, "FUSE"},
        {0x01161970, "GFS2"},   {0x7461636f, "OCFS2"},  {0x18031977, "WekaFS"},
    };
    struct statfs info;
    if (statfs(path, &info) != 0)
        return NULL;
    for (size_t i = 0; i < RT_COUNT(systems); i++)
        if ((uint32_t)info.f_type == systems[i].magic)
            return systems[i].name;
    return NULL;
}

int64_t rt_disk_size(const char *path, const char *suffix)
{
    char name[PATH_MAX];
    struct stat info;
    return join(name, path, suffix) && stat(name, &info) == 0 ? info.st_size : -1;
}

int rt_lock_open(const char *database, bool create)
{
    char name[PATH_MAX];
    struct stat info;
    if (stat(database, &info) != 0 || !join(name, database, "-lock"))
        return -1;
    int flags = O_CLOEXEC | O_NOFOLLOW | (create ? O_RDWR | O_CREAT : O_RDONLY);
    int file = open(name, flags, info.st_mode & 0666);
    /* As SQLite does for its own side files, so that a command under sudo locks nobody out. */
    if (file >= 0 && create && geteuid() == 0 && fchown(file, info.st_uid, info.st_gid) != 0)
        errno = 0;
    return file;
}

static struct flock byte_at(int64_t lock, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = lock, .l_len = 1};
}

bool rt_lock_take(int file, int64_t lock, int timeout_ms)
{
    int64_t deadline = rt_now_ns() + (int64_t)timeout_ms * 1000000;
    struct flock range = byte_at(lock, F_WRLCK);
    while (fcntl(file, F_OFD_SETLK, &range) != 0) {
        if (errno == EACCES)
            errno = EAGAIN;
        if (errno != EAGAIN || rt_now_ns() > deadline)
            return false;
        usleep(1000);
    }
    return true;
}

void rt_lock_drop(int file, int64_t lock)
{
    struct flock range = byte_at(lock, F_UNLCK);
    fcntl(file, F_OFD_SETLK, &range);
}

bool rt_lock_is_taken(int file, int64_t lock)
{
    struct flock range = byte_at(lock, F_RDLCK);
    return fcntl(file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}
