#include "tune/process.h"

#include "base/clock.h"
#include "tune/space.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, TICKS_A_REPORT = 2 };

typedef struct {
    pid_t pid;
    int socket;
    rt_status *status;
    size_t received; /* bytes of the reply and its trials */
    unsigned step;   /* as last seen */
    int stalled_ticks;
} worker;

/* Ours, but for what would make OpenMP run a config on fewer threads than it is stored under. The
 * caller frees the list. */
static char **worker_environment(void)
{
    static const char *const left_out[] = {
        "OMP_THREAD_LIMIT=", "OMP_DYNAMIC=", "OMP_MAX_ACTIVE_LEVELS="};
    size_t count = 0, kept = 0;
    while (environ[count])
        count++;
    char **list = calloc(count + 1, sizeof *list);
    for (size_t i = 0; list && i < count; i++) {
        bool keeps = true;
        for (size_t k = 0; k < RT_COUNT(left_out); k++)
            keeps &= strncmp(environ[i], left_out[k], strlen(left_out[k])) != 0;
        if (keeps)
            list[kept++] = environ[i];
    }
    return list;
}

static int spawn(worker *child, int socket, int page)
{
    char **environment = worker_environment();
    if (!environment)
        return ENOMEM;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, page, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    /* A process group of its own keeps Ctrl-C from it, and lets us end what a plug-in forks. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    char name[] = "redtune", command[] = RT_WORKER_COMMAND, *arguments[] = {name, command, NULL};
    /* This link leads to the running program even after an upgrade has replaced its file. */
    int code =
        posix_spawn(&child->pid, "/proc/self/exe", &files, &attributes, arguments, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return code;
}

static bool start(worker *child, rt_error *error)
{
    int page = memfd_create("redtune-status", MFD_CLOEXEC), ends[2] = {-1, -1}, code;
    void *shared = MAP_FAILED;
    if (page >= 0 && ftruncate(page, sizeof(rt_status)) == 0)
        shared = mmap(NULL, sizeof(rt_status), PROT_READ | PROT_WRITE, MAP_SHARED, page, 0);
    if (shared == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        code = errno ? errno : EIO;
    else
        code = spawn(child, ends[1], page);
    child->status = shared;
    child->socket = ends[0];
    if (page >= 0)
        close(page);
    if (ends[1] >= 0)
        close(ends[1]);
    if (code == 0)
        return true;
    if (ends[0] >= 0)
        close(ends[0]);
    if (shared != MAP_FAILED)
        munmap(shared, sizeof(rt_status));
    return rt_fail(error, RT_ERROR_UNAVAILABLE, "cannot start a worker: %s", strerror(code));
}

static bool is_whole(const worker *child, const rt_worker_report *report)
{
    return child->received >= sizeof(rt_reply) &&
           child->received - sizeof(rt_reply) == report->reply.trial_count * sizeof(rt_trial);
}

/* Returns false at the end of the stream, or on a reply that makes no sense. */
static bool receive(worker *child, rt_worker_report *report)
{
    const rt_reply *reply = &report->reply;
    char *to = (char *)&report->reply;
    size_t at = child->received, size = sizeof *reply;
    if (at >= size) {
        at -= size;
        to = (char *)report->trials;
        size = reply->trial_count * sizeof(rt_trial);
    }
    ssize_t count = recv(child->socket, to + at, size - at, MSG_DONTWAIT);
    if (count <= 0)
        return count < 0 && (errno == EINTR || errno == EAGAIN);
    child->received += (size_t)count;
    if (child->received != sizeof *reply)
        return true;
    if (reply->trial_count <= RT_MAX_TRIALS && reply->bandwidth_count <= RT_MAX_BANDWIDTH_ROWS)
        report->trials = calloc(reply->trial_count + 1, sizeof(rt_trial));
    return report->trials != NULL;
}

/* Counts ticks rather than time, so that a suspended job is not taken for a hung one. */
static bool is_hung(worker *child)
{
    unsigned step = child->status->step;
    double patience = child->status->patience;
    child->stalled_ticks = patience > 0 && step == child->step ? child->stalled_ticks + 1 : 0;
    child->step = step;
    return child->stalled_ticks > 0 && child->stalled_ticks * TICK_MS > patience * 1000;
}

/* The socket stays open after a crash if the plug-in has forked. */
static bool has_exited(const worker *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
}

static double seconds_of_work(const worker *child)
{
    int64_t started = child->status->started_ns;
    return started > 0 ? (double)(rt_now_ns() - started) * 1e-9 : 0;
}

static rt_worker_end follow(worker *child, const rt_worker_watcher *watcher,
                            rt_worker_report *report)
{
    for (int ticks = 0; !watcher->cancel || !*watcher->cancel;) {
        bool exited = has_exited(child);
        struct pollfd wanted = {.fd = child->socket, .events = POLLIN};
        int ready = poll(&wanted, 1, exited ? 0 : TICK_MS);
        if (ready > 0 ? !receive(child, report) : exited)
            return RT_WORKER_DIED;
        if (is_whole(child, report))
            return RT_WORKER_REPLIED;
        if (ready != 0)
            continue;
        if (is_hung(child))
            return RT_WORKER_HUNG;
        unsigned phase = (unsigned)child->status->phase;
        if (++ticks % TICKS_A_REPORT == 0 && watcher->on_tick && phase < RT_PHASE_COUNT)
            watcher->on_tick(watcher->context, (rt_phase)phase, seconds_of_work(child));
    }
    return RT_WORKER_CANCELLED;
}

/* A worker that is already exiting keeps its own status. */
static int reap(const worker *child)
{
    int status = 0;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void explain(const worker *child, int status, rt_worker_report *report)
{
    rt_error *cause = &report->cause;
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (report->end == RT_WORKER_HUNG)
        rt_error_set(cause, RT_ERROR_IO, "hung: no answer in %.0f s", child->status->patience);
    else if (killed)
        rt_error_set(cause, RT_ERROR_MEMORY, "was killed, perhaps for lack of memory");
    else if (WIFSIGNALED(status))
        rt_error_set(cause, RT_ERROR_IO, "crashed: %s", strsignal(WTERMSIG(status)));
    else
        rt_error_set(cause, RT_ERROR_IO, "exited with status %d", WEXITSTATUS(status));
    if (child->status->patience > 0 && (report->end == RT_WORKER_HUNG || !killed))
        report->config = child->status->config;
    report->seconds -= child->stalled_ticks * TICK_MS * 1e-3;
}

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

/* A plug-in may have written anywhere in the worker's memory. */
static void make_safe(rt_worker_report *report)
{
    rt_reply *reply = &report->reply;
    TERMINATE(report->config.variant);
    TERMINATE(reply->error.message);
    TERMINATE(reply->result.config.variant);
    TERMINATE(reply->result.default_config.variant);
    TERMINATE(reply->result.plugin_hash);
    for (size_t i = 0; i < reply->trial_count; i++) {
        rt_trial *trial = &report->trials[i];
        TERMINATE(trial->config.variant);
        TERMINATE(trial->reason);
        trial->sample_count = rt_min(trial->sample_count, RT_MAX_SAMPLES);
        if ((unsigned)trial->verdict >= RT_VERDICT_COUNT)
            trial->verdict = RT_VERDICT_FAILED;
    }
}

void rt_worker_run(rt_request *request, const rt_worker_watcher *watcher, rt_worker_report *report)
{
    *report = (rt_worker_report){.end = RT_WORKER_NOT_STARTED};
    worker child = {0};
    if (!start(&child, &report->cause))
        return;
    request->parent = getpid();
    report->end = rt_send_all(child.socket, request, sizeof *request)
                      ? follow(&child, watcher, report)
                      : RT_WORKER_DIED;
    int status = reap(&child);
    report->seconds = seconds_of_work(&child);
    if (report->end != RT_WORKER_REPLIED) {
        report->reply = (rt_reply){0};
        explain(&child, status, report);
    }
    make_safe(report);
    close(child.socket);
    munmap(child.status, sizeof(rt_status));
}
