#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

/* Where a write to path would land. Unlike realpath, it follows a link to a file not yet made. */
static char *follow_links(const char *path)
{
    char *current = strdup(path), target[PATH_MAX];
    for (int links = 0; current && links < MAX_LINKS; links++) {
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            return current;
        target[length] = '\0';
        char *next;
        int made = *target == '/' ? asprintf(&next, "%s", target)
                                  : asprintf(&next, "%s/%s", dirname(current), target);
        free(current);
        current = made < 0 ? NULL : next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

/* Not mkstemp, whose mode of 0600 would ignore the umask and the folder's default ACL. */
static int create_temporary(rt_new_file *file, mode_t mode)
{
    unsigned long long tag;
    char *name;
    const char *slash = strrchr(file->path, '/');
    int folder = slash ? (int)(slash - file->path) + 1 : 0;
    if (getentropy(&tag, sizeof tag) != 0 ||
        asprintf(&name, "%.*s.redtune-%016llx", folder, file->path, tag) < 0)
        return -1;
    int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        free(name);
    else
        file->temporary = name;
    return descriptor;
}

static int open_descriptor(rt_new_file *file, const char *path, mode_t mode)
{
    struct stat old;
    bool exists = stat(path, &old) == 0, in_place = exists && !S_ISREG(old.st_mode);
    file->path = in_place ? strdup(path) : follow_links(path);
    if (!file->path)
        return -1;
    if (in_place)
        return open(path, O_WRONLY | O_CLOEXEC);
    if (!exists)
        return create_temporary(file, mode);
    /* A rename would replace even a file that its owner has made read-only. */
    int descriptor = access(path, W_OK) == 0 ? create_temporary(file, S_IRUSR | S_IWUSR) : -1;
    if (descriptor >= 0)
        fchmod(descriptor, old.st_mode & ACCESSPERMS);
    return descriptor;
}

static bool give_up(rt_new_file *file, const char *path, int cause, rt_error *error)
{
    rt_error_set(error, RT_ERROR_IO, "cannot write %s: %s", path, strerror(cause));
    rt_new_file_abandon(file);
    return false;
}

bool rt_new_file_open(rt_new_file *file, const char *path, mode_t mode, rt_error *error)
{
    *file = (rt_new_file){0};
    int descriptor = open_descriptor(file, path, mode);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file->stream)
        return true;
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    return give_up(file, path, cause, error);
}

/* Makes the rename durable. Not every file system can, and the file is whole either way. */
static void sync_folder(char *path)
{
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool rt_new_file_commit(rt_new_file *file, rt_error *error)
{
    /* A write that failed earlier has left its cause in errno. */
    if (fflush(file->stream) != 0 || ferror(file->stream) ||
        (file->temporary && fsync(fileno(file->stream)) != 0))
        return give_up(file, file->path, errno ? errno : EIO, error);
    bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    if (!closed || (file->temporary && rename(file->temporary, file->path) != 0))
        return give_up(file, file->path, errno, error);
    if (file->temporary)
        sync_folder(file->path);
    free(file->temporary);
    free(file->path);
    *file = (rt_new_file){0};
    return true;
}

void rt_new_file_abandon(rt_new_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    *file = (rt_new_file){0};
}
