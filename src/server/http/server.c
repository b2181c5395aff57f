#include "base/clock.h"
#include "base/log.h"
#include "machine/machine.h"
#include "server/http/exchange.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_EVENT_LOOPS = 8,
    POOL_THREADS = 4,
    OTHER_FILES = 128, /* the database's connections, the worker's pipes, the event loops' own */
    /* It holds a request's headers. libmicrohttpd clears it after every request, which at its
     * default of 32 KiB takes an eighth of a quick request's time. */
    CONNECTION_BYTES = 16 << 10,
    TICK_MS = 250,
    GRACE_MS = 1000,
};

/* While serving, libmicrohttpd reports only clients' mishaps. Before, it says why it cannot start.
 */
static RT_PRINTF(2, 0) void on_library_message(void *context, const char *format, va_list arguments)
{
    const rt_server *server = context;
    rt_log_level level = server->is_serving ? RT_LOG_DEBUG : RT_LOG_ERROR;
    if (!rt_log_enabled(level))
        return;
    char line[512];
    vsnprintf(line, sizeof line, format, arguments);
    line[strcspn(line, "\n")] = '\0';
    rt_log(level, "%s", line);
}

/* Has waiting event streams look again, on news or when a heartbeat may be due. */
static void *tick(void *context)
{
    rt_server *server = context;
    for (uint64_t seen = 0; server->is_serving;) {
        seen = rt_api_wait(server->api, seen, TICK_MS);
        rt_pool_retry(server->pool);
    }
    return NULL;
}

/* Raises the limit on open files as far as the connections need, or lowers their number. */
static void fit_open_files(rt_server_options *options)
{
    const size_t overhead = RT_SPARE_SEATS + OTHER_FILES;
    struct rlimit files;
    size_t wanted = options->max_connections + overhead;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted)
        return;
    files.rlim_cur = rt_min(wanted, files.rlim_max);
    setrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_cur < wanted) {
        options->max_connections = rt_max(files.rlim_cur, overhead + 8) - overhead;
        rt_log(RT_LOG_WARNING, "the limit on open files allows only %zu connections",
               options->max_connections);
    }
}

static bool start_daemon(rt_server *server, rt_error *error)
{
    rt_server_options *options = &server->options;
    int fd = rt_address_listen(&options->guard.address, error);
    if (fd < 0)
        return false;
    size_t loops = rt_min((size_t)rt_machine_local()->usable_cpus, MAX_EVENT_LOOPS);
    struct MHD_OptionItem none[] = {{MHD_OPTION_END, 0, NULL}};
    struct MHD_OptionItem several_loops[] = {{MHD_OPTION_THREAD_POOL_SIZE, (intptr_t)loops, NULL},
                                             {MHD_OPTION_END, 0, NULL}};
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)options->tls_certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)options->tls_key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
        {MHD_OPTION_END, 0, NULL}};
    bool has_tls = options->guard.has_tls;
    unsigned flags = MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG |
                     (has_tls ? MHD_USE_TLS : 0);
    /* clang-format off */
    server->daemon = MHD_start_daemon(flags, 0, NULL, NULL, rt_on_request, server,
        MHD_OPTION_EXTERNAL_LOGGER, on_library_message, server,
        MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(options->max_connections + RT_SPARE_SEATS),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)options->idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, rt_on_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, rt_on_target, server,
        MHD_OPTION_NOTIFY_COMPLETED, rt_on_completed, server,
        MHD_OPTION_ARRAY, loops > 1 ? several_loops : none,
        MHD_OPTION_ARRAY, has_tls ? tls : none,
        MHD_OPTION_END);
    /* clang-format on */
    return server->daemon ||
           rt_fail(error, RT_ERROR_IO, "cannot start the HTTP server%s",
                   has_tls ? "; are the certificate and key a pair, in PEM form?" : "");
}

static void release(rt_server *server)
{
    rt_pool_stop(server->upload_pool);
    rt_pool_stop(server->pool);
    int64_t deadline = rt_now_ns() + (int64_t)GRACE_MS * 1000000;
    while (server->unfinished > 0 && rt_now_ns() < deadline)
        usleep(2000);
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    rt_pool_free(server->upload_pool);
    rt_pool_free(server->pool);
    rt_seats_destroy(&server->seats);
    free(server);
}

rt_server *rt_server_start(rt_api *api, rt_server_options *options, rt_error *error)
{
    if (!rt_guard_check_exposure(&options->guard, error) ||
        !rt_guard_check_token(&options->guard, error))
        return NULL;
    rt_server *server = calloc(1, sizeof *server);
    if (!server) {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    fit_open_files(options);
    server->api = api;
    server->options = *options;
    rt_seats_init(&server->seats, options->max_connections);
    server->pool = rt_pool_start(POOL_THREADS, error);
    server->upload_pool = server->pool ? rt_pool_start(1, error) : NULL;
    if (server->upload_pool && start_daemon(server, error)) {
        options->guard.address = server->options.guard.address;
        server->is_serving = true;
        int failure = pthread_create(&server->ticker, NULL, tick, server);
        if (!failure)
            return server;
        rt_error_set(error, RT_ERROR_UNAVAILABLE, "cannot start a thread: %s", strerror(failure));
    }
    release(server);
    return NULL;
}

void rt_server_stop(rt_server *server)
{
    server->is_serving = false;
    rt_api_stop_queue(server->api);
    pthread_join(server->ticker, NULL);
    release(server);
}
