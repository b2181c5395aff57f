/* A writer locks the file, reads what others have added since its last visit, and appends its
 * problem unless it was among them. No descriptor stays open between visits, so a fork or a program
 * that closes all its descriptors does no harm. */
#include "runtime/untuned.h"

#include "runtime/problem_hash.h"
#include "runtime/results_file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SET_BITS = 18, LOCK_PATIENCE_MS = 5000, MAX_FILE_BYTES = 32 << 20 };
_Static_assert(1 << SET_BITS > 2 * RT_MAX_UNTUNED, "the set must stay sparse");

struct rt_untuned {
    pthread_mutex_t mutex;
    char *path;
    rt_error failure;
    int waited_ms; /* since the lock was last had */
    ino_t inode;
    off_t offset;   /* how far this process has read */
    bool open_line; /* the file lacks its last line end */
    size_t count;
    uint64_t known[1 << SET_BITS]; /* hashes, by open addressing; 0 is a free place */
};

rt_untuned *rt_untuned_open(const char *path)
{
    rt_untuned *untuned = calloc(1, sizeof *untuned);
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    if (untuned &&
        asprintf(&untuned->path, "%s%s%s", folder ? folder : "", folder ? "/" : "", path) >= 0) {
        pthread_mutex_init(&untuned->mutex, NULL);
    } else {
        free(untuned);
        untuned = NULL;
    }
    free(folder);
    return untuned;
}

void rt_untuned_close(rt_untuned *untuned)
{
    pthread_mutex_destroy(&untuned->mutex);
    free(untuned->path);
    free(untuned);
}

/* The place that holds the hash, or would. */
static uint64_t *place_of(rt_untuned *untuned, uint64_t hash)
{
    size_t at = hash >> (64 - SET_BITS);
    while (untuned->known[at] && untuned->known[at] != hash)
        at = (at + 1) % RT_COUNT(untuned->known);
    return &untuned->known[at];
}

static bool is_known(rt_untuned *untuned, const rt_problem *problem)
{
    return *place_of(untuned, rt_problem_hash(problem)) != 0;
}

static bool remember(rt_untuned *untuned, const rt_problem *problem, rt_error *error)
{
    if (is_known(untuned, problem))
        return true;
    if (untuned->count++ == RT_MAX_UNTUNED)
        return rt_fail(error, RT_ERROR_TOO_LARGE, "it is full, at %d problems", RT_MAX_UNTUNED);
    *place_of(untuned, rt_problem_hash(problem)) = rt_problem_hash(problem);
    return true;
}

static bool remember_row(void *context, const rt_result_row *row, rt_error *error)
{
    return row->problem.op == RT_OP_COUNT || remember(context, &row->problem, error);
}

static bool fail_with_errno(rt_error *error)
{
    return rt_fail(error, RT_ERROR_IO, "%s", strerror(errno));
}

/* The host program must not hang on a holder that is stopped, and some network file systems have no
 * locks. Without the lock a line may come twice, but never torn. */
static void try_to_lock(rt_untuned *untuned, int file)
{
    while (flock(file, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK || untuned->waited_ms == LOCK_PATIENCE_MS)
            return;
        untuned->waited_ms++;
        usleep(1000);
    }
    untuned->waited_ms = 0;
}

static bool take_text(rt_untuned *untuned, char *text, size_t size, rt_error *error)
{
    text[size] = '\0';
    if (strcasestr(text, "Validator"))
        return rt_fail(error, RT_ERROR_BAD_FILE, "it is a results file");
    untuned->offset += (off_t)size;
    untuned->open_line = size ? text[size - 1] != '\n' : untuned->open_line;
    rt_results_visitor visitor = {.row = remember_row, .context = untuned};
    return rt_results_read_text(text, size, &visitor, error);
}

/* Fails on a file that is no list of problems: it is somebody's, and must be left alone. */
static bool catch_up(rt_untuned *untuned, int file, rt_error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_with_errno(error);
    if (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES)
        return rt_fail(error, RT_ERROR_IO, "not a regular file of at most %d bytes",
                       MAX_FILE_BYTES);
    char before = '\n';
    if (untuned->offset > 0 && pread(file, &before, 1, untuned->offset - 1) != 1)
        before = '\0';
    if (status.st_ino != untuned->inode || before != '\n' || status.st_size < untuned->offset) {
        untuned->inode = status.st_ino;
        untuned->offset = 0;
        untuned->open_line = false;
    }
    size_t size = status.st_size - untuned->offset;
    if (size == 0)
        return true;
    char *text = malloc(size + 1);
    ssize_t got = text ? pread(file, text, size, untuned->offset) : -1;
    bool ok = got < 0 ? fail_with_errno(error) : take_text(untuned, text, got, error);
    free(text);
    return ok;
}

static bool append(rt_untuned *untuned, int file, const rt_problem *problem, rt_error *error)
{
    char line[1 + RT_RESULTS_ROW_SIZE] = "\n";
    size_t length = untuned->open_line;
    length += rt_results_format_untuned(problem, line + length);
    ssize_t written = write(file, line, length);
    if (written < 0)
        return fail_with_errno(error);
    off_t start = lseek(file, 0, SEEK_CUR) - written;
    if ((size_t)written < length) {
        /* Half a line could read as another shape. */
        errno = ftruncate(file, start) == 0 ? ENOSPC : errno;
        return fail_with_errno(error);
    }
    if (start == untuned->offset)
        untuned->offset += written;
    untuned->open_line = false;
    return true;
}

static bool visit_file(rt_untuned *untuned, const rt_problem *problem, rt_error *error)
{
    int file = open(untuned->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, DEFFILEMODE);
    if (file < 0)
        return fail_with_errno(error);
    try_to_lock(untuned, file);
    bool ok = catch_up(untuned, file, error) &&
              (is_known(untuned, problem) ||
               (remember(untuned, problem, error) && append(untuned, file, problem, error)));
    flock(file, LOCK_UN);
    close(file);
    return ok;
}

void rt_untuned_record(rt_untuned *untuned, const rt_problem *problem)
{
    pthread_mutex_lock(&untuned->mutex);
    rt_error cause;
    if (!untuned->failure.kind && !is_known(untuned, problem) &&
        !visit_file(untuned, problem, &cause))
        rt_error_set(&untuned->failure, cause.kind, "cannot record in %.200s: %s", untuned->path,
                     cause.message);
    pthread_mutex_unlock(&untuned->mutex);
}

bool rt_untuned_check(rt_untuned *untuned, rt_error *error)
{
    pthread_mutex_lock(&untuned->mutex);
    *error = untuned->failure;
    pthread_mutex_unlock(&untuned->mutex);
    return error->kind == RT_ERROR_NONE;
}
