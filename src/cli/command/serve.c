#include "base/log.h"
#include "base/read_file.h"
#include "cli/commands.h"
#include "cli/follow.h"
#include "cli/interrupt.h"
#include "cli/launch.h"
#include "cli/must.h"
#include "cli/paths.h"
#include "cli/whereabouts.h"
#include "server/http/server.h"

#include <ctype.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PEM_BYTES = 1 << 20, URL_SIZE = RT_HOST_SIZE + 32 };

/* The strings that the server's options point to belong to this. */
typedef struct {
    rt_server_options server;
    rt_api_options api;
    char *database, *certificate, *key;
    const char **hosts;
} settings;

static void log_for_api(bool is_error, const char *line)
{
    rt_log(is_error ? RT_LOG_ERROR : RT_LOG_INFO, "%s", line);
}

static bool read_guard(const rt_args *args, settings *self, rt_error *error)
{
    rt_guard *guard = &self->server.guard;
    const char *listen = rt_arg(args, "listen");
    guard->has_tls = rt_arg(args, "tls-cert") != NULL;
    guard->behind_proxy = rt_arg(args, "behind-proxy") != NULL;
    guard->private_reads = rt_arg(args, "private") != NULL;
    guard->allowed_hosts = self->hosts = rt_arg_list(args, "allow-host");
    gethostname(guard->own_name, sizeof guard->own_name - 1);
    if (guard->has_tls != (rt_arg(args, "tls-key") != NULL))
        return rt_fail(error, RT_ERROR_INVALID, "--tls-cert and --tls-key go together");
    for (const char **host = self->hosts; *host; host++)
        if (strpbrk(*host, ":/*, "))
            return rt_fail(error, RT_ERROR_INVALID,
                           "--allow-host takes one name, with no scheme or port, not '%s'", *host);
    return rt_address_parse(listen ? listen : "127.0.0.1:7340", &guard->address, error) &&
           rt_guard_check_exposure(guard, error);
}

static bool read_tls(const rt_args *args, settings *self, rt_error *error)
{
    if (!self->server.guard.has_tls)
        return true;
    size_t size;
    self->certificate = rt_read_file(rt_arg(args, "tls-cert"), MAX_PEM_BYTES, &size, error);
    if (self->certificate)
        self->key = rt_read_file(rt_arg(args, "tls-key"), MAX_PEM_BYTES, &size, error);
    self->server.tls_certificate = self->certificate;
    self->server.tls_key = self->key;
    return self->key != NULL;
}

static bool read_settings(const rt_args *args, settings *self, rt_error *error)
{
    rt_server_options *server = &self->server;
    rt_log_level level = RT_LOG_INFO;
    if (!rt_arg_size(args, "max-connections", 1, 100000, &server->max_connections, error) ||
        !rt_arg_size(args, "max-streams", 1, 10000, &server->max_streams, error) ||
        !rt_arg_size(args, "idle-timeout", 1, 86400, &server->idle_seconds, error) ||
        !rt_arg_size(args, "max-run-memory", 1, (size_t)1 << 50, &self->api.max_run_bytes, error) ||
        (rt_arg(args, "log-level") &&
         !rt_log_level_parse(rt_arg(args, "log-level"), &level, error)) ||
        !read_guard(args, self, error) || !read_tls(args, self, error) ||
        !(self->database = rt_database_path(args, error)))
        return false;
    rt_log_start(level);
    return true;
}

/* Only once the database is open: that makes its folder, and keeps a second daemon out. */
static bool read_token(settings *self, rt_error *error)
{
    rt_token *token = &self->server.guard.token;
    if (!rt_token_from_environment(token, error))
        return false;
    if (token->text[0]) {
        unsetenv("REDTUNE_TOKEN"); /* workers run plug-ins, which have no use for it */
        return true;
    }
    char *path = rt_path_with(self->database, RT_TOKEN_SUFFIX);
    bool ok = rt_token_read_or_create(path, token, error);
    if (ok)
        rt_log(RT_LOG_INFO, "the token is in %s", path);
    free(path);
    return ok;
}

static void format_url(const rt_guard *guard, char url[URL_SIZE])
{
    const char *host = guard->address.is_wildcard ? guard->own_name : guard->address.host;
    bool is_six = strchr(host, ':') != NULL;
    snprintf(url, URL_SIZE, "http%s://%s%s%s:%d/", guard->has_tls ? "s" : "", is_six ? "[" : "",
             host, is_six ? "]" : "", guard->address.port);
}

/* The token is shown only on a terminal: a file or a pipe may be someone's log. */
static void print_url(const char *url, const rt_token *token)
{
    fputs(url, stdout);
    if (isatty(STDOUT_FILENO)) {
        fputs("#token=", stdout);
        for (const char *at = token->text; *at; at++)
            printf(isalnum((unsigned char)*at) || strchr("-_.~", *at) ? "%c" : "%%%02X", *at);
    }
    putchar('\n');
    fflush(stdout);
}

/* The run to watch at a quick start: one left unfinished, or a new one. NULL if there are results.
 */
static cJSON *first_run(rt_client *client, rt_error *error)
{
    static const char quick[] = "{\"suite\":\"quick\"}";
    rt_api_call call = rt_get("/v1/runs");
    rt_api_call_set(&call, "state", "active");
    cJSON *answer = rt_client_ask(client, &call, error);
    cJSON *run = cJSON_DetachItemFromArray(rt_item_of(answer, "runs"), 0);
    cJSON_Delete(answer);
    if (run)
        return run;
    call = rt_get("/v1/machines/local");
    answer = rt_client_ask(client, &call, error);
    bool is_untuned = answer && rt_count_of(answer, "results") == 0;
    cJSON_Delete(answer);
    call = rt_post(quick, strlen(quick), "/v1/runs");
    return is_untuned ? rt_client_ask(client, &call, error) : NULL;
}

/* Returns whether it showed a run. Whatever goes wrong here, the daemon serves on. */
static bool start_quickly(rt_client *client)
{
    rt_error error = {0};
    cJSON *run = first_run(client, &error);
    bool shown = run && rt_follow(client, run, &error) && !rt_interrupted();
    bool ok = shown ? rt_print_verdict(client, rt_count_of(run, "id"), &error)
                    : !error.kind || rt_interrupted();
    if (!ok)
        rt_log(RT_LOG_WARNING, "%s", error.message);
    cJSON_Delete(run);
    return shown;
}

static void attend(rt_client *client, const settings *self)
{
    char url[URL_SIZE];
    format_url(&self->server.guard, url);
    rt_error error = {0};
    int published = rt_whereabouts_publish(self->database, url, &error);
    if (error.kind)
        rt_log(RT_LOG_WARNING, "%s", error.message);
    rt_log(RT_LOG_INFO, "%s serves %s at %s", PACKAGE_STRING, self->database, url);
    print_url(url, &self->server.guard.token);
    if (rt_arg(client->args, "quick-start") && start_quickly(client)) {
        fputs("\nServing until Ctrl-C at ", stdout);
        print_url(url, &self->server.guard.token);
    }
    rt_sleep(-1);
    rt_log(RT_LOG_INFO, "stopping");
    rt_whereabouts_withdraw(self->database, published);
}

static bool serve(const rt_args *args, settings *self, rt_error *error)
{
    signal(SIGPIPE, SIG_IGN);
    rt_interrupt_catch();
    rt_client client;
    if (!rt_client_open_local(&client, args, self->api, error))
        return false;
    rt_server *server =
        read_token(self, error) ? rt_server_start(client.api, &self->server, error) : NULL;
    bool ok = server && rt_api_start_queue(client.api, error);
    if (ok)
        attend(&client, self);
    if (server)
        rt_server_stop(server);
    rt_client_close(&client);
    clearerr(stdout); /* whoever read the URL may be long gone */
    return ok;
}

static bool run(const rt_args *args, rt_error *error)
{
    settings self = {
        .server = {.max_connections = RT_DEFAULT_CONNECTIONS,
                   .max_streams = RT_DEFAULT_STREAMS,
                   .idle_seconds = RT_DEFAULT_IDLE_SECONDS},
        .api = {.mode = RT_API_DAEMON, .log = log_for_api},
    };
    bool ok = read_settings(args, &self, error) && serve(args, &self, error);
    free(self.database);
    free(self.certificate);
    free(self.key);
    free(self.hosts);
    return ok;
}

static const rt_option options[] = {
    {"db", RT_TEXT, "FILE", .help = "The database. Default: $XDG_STATE_HOME/redtune/redtune.db"},
    {"listen", RT_TEXT, "HOST:PORT",
     .help = "Where to listen; port 0 picks a free one. Default: 127.0.0.1:7340"},
    {"quick-start", RT_FLAG,
     .help = "If this machine has no results, tune the quick suite and show its progress"},
    {"private", RT_FLAG, .help = "Require the token for reads on loopback too"},
    {"tls-cert", RT_TEXT, "FILE", .help = "Serve HTTPS with this PEM certificate chain"},
    {"tls-key", RT_TEXT, "FILE", .help = "Its private key"},
    {"behind-proxy", RT_FLAG, .help = "A proxy in front provides TLS. Reads then need the token"},
    {"allow-host", RT_TEXTS, "NAME",
     .help = "A further name that clients may call this daemon by. May be repeated"},
    {"max-connections", RT_INTEGER, "N", .help = "Default: 1000"},
    {"max-streams", RT_INTEGER, "N", .help = "Downloads and event streams at once. Default: 128"},
    {"idle-timeout", RT_INTEGER, "SECONDS", .help = "Close a silent connection. Default: 30"},
    {"max-run-memory", RT_BYTES, "SIZE",
     .help = "Refuse a problem that needs more, such as 8G. Default: half the machine's"},
    {"log-level", RT_CHOICE, "error|warning|info|debug", .help = "Default: info"},
    {0},
};

const rt_command rt_command_serve = {
    .name = "serve",
    .summary = "Run the daemon: the HTTP API and the dashboard",
    .description = "Serves the API and the dashboard, and works through the queue of runs, until "
                   "SIGTERM or Ctrl-C. It prints its URL. Whatever changes state needs the token: "
                   "$REDTUNE_TOKEN, or one that it makes and keeps beside the database. Off "
                   "loopback, reads need the token too and TLS is required.",
    .examples = "redtune serve\n"
                "redtune serve --listen 0.0.0.0:7340 --tls-cert head.crt --tls-key head.key\n",
    .groups = {options, rt_plugin_options},
    .run = run,
};
