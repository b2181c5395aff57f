/* The worker process: it answers one request and ends. */
#include "base/clock.h"
#include "machine/machine.h"
#include "tune/bandwidth.h"
#include "tune/loader.h"
#include "tune/lock.h"
#include "tune/tuning.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* Only the parent ends a worker, or the parent's own death: a signal sent to the whole service must
 * not look like a kernel's crash. A crash is a trial's verdict, and leaves no core file. */
static void depend_on_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "redtune-worker");
    const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGTTOU};
    for (size_t i = 0; i < RT_COUNT(ignored); i++)
        signal(ignored[i], SIG_IGN);
    /* A sanitizer's handlers would turn these into a plain exit. */
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE};
    for (size_t i = 0; i < RT_COUNT(fatal); i++)
        signal(fatal[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* A plug-in gets no input and no token, and what it prints goes to standard error. */
static void shield_from_plugin(void)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        dup2(nothing, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsetenv("REDTUNE_TOKEN");
}

static bool load_plugin(const rt_request *request, rt_subject *subject, rt_reply *reply)
{
    rt_error cause;
    reply->plugin = request->plugin;
    bool loaded = rt_plugin_load(&reply->plugin, subject, &cause);
    if (request->kind == RT_REQUEST_DESCRIBE)
        return loaded || rt_fail(&reply->error, cause.kind, "%s", cause.message);
    if (loaded && strcmp(reply->plugin.hash, request->plugin.hash) == 0)
        return true;
    return rt_fail(&reply->error, RT_ERROR_CONFLICT, "plug-in %s: %s", request->plugin.name,
                   loaded ? "its file has changed since redtune started; restart redtune"
                          : cause.message);
}

static rt_trial *answer(const rt_request *request, rt_status *status, rt_reply *reply)
{
    rt_subject subject = {.status = status};
    if (request->kind != RT_REQUEST_DESCRIBE && !rt_timing_lock(&reply->error)) {
        reply->kind = RT_REPLY_JOB_FAILED;
        return NULL;
    }
    status->started_ns = rt_now_ns();
    status->phase = request->kind == RT_REQUEST_BANDWIDTH ? RT_PHASE_BANDWIDTH : RT_PHASE_ACCURACY;
    if (request->kind == RT_REQUEST_BANDWIDTH)
        rt_measure_bandwidth(request, status, reply);
    else if (request->plugin.path[0] && !load_plugin(request, &subject, reply))
        reply->kind = RT_REPLY_TASK_FAILED;
    else if (request->kind == RT_REQUEST_TASK)
        return rt_run_task(request, &subject, reply);
    return NULL;
}

int rt_worker_main(void)
{
    static rt_request request;
    static rt_reply reply;
    int socket = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    rt_status *status =
        mmap(NULL, sizeof *status, PROT_READ | PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0);
    if (status == MAP_FAILED ||
        recv(socket, &request, sizeof request, MSG_WAITALL) != (ssize_t)sizeof request) {
        fputs("redtune: '" RT_WORKER_COMMAND "' is started by redtune itself\n", stderr);
        return 2;
    }
    depend_on_parent();
    if (getppid() != request.parent)
        return 1;
    shield_from_plugin();
    rt_machine_prepare_program(true);
    rt_trial *trials = answer(&request, status, &reply);
    bool sent = rt_send_all(socket, &reply, sizeof reply) &&
                rt_send_all(socket, trials, reply.trial_count * sizeof *trials);
    free(trials);
    return !sent;
}
