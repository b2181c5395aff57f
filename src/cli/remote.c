#include "cli/remote.h"

#include "cli/must.h"
#include "cli/paths.h"
#include "cli/whereabouts.h"
#include "server/http/address.h"
#include "server/http/token.h"

#include <curl/curl.h>
#include <string.h>

enum { CONNECT_SECONDS = 10, SILENT_SECONDS = 120 };

struct rt_remote {
    CURL *curl;
    char *url; /* with no slash at the end */
    rt_token token;
    char detail[CURL_ERROR_SIZE];
};

/* The token of the daemon on the default database goes to that daemon alone: any other listener,
 * even on loopback, may be another user's. */
static void use_own_token(rt_remote *remote, const char *scheme, const char *host, const char *port)
{
    rt_error ignored;
    char *database = rt_database_path(&(rt_args){0}, &ignored);
    char *own_url = database ? rt_whereabouts_find(database) : NULL;
    bool is_localhost = strcasecmp(host, "localhost") == 0;
    char url[RT_HOST_SIZE + 32];
    snprintf(url, sizeof url, "%s://%s:%s", scheme, is_localhost ? "127.0.0.1" : host, port);
    if (own_url && strcmp(own_url, url) == 0) {
        if (is_localhost)
            curl_easy_setopt(remote->curl, CURLOPT_IPRESOLVE, (long)CURL_IPRESOLVE_V4);
        char *path = rt_path_with(database, RT_TOKEN_SUFFIX);
        rt_token_read(path, &remote->token, &ignored); /* the daemon will say if it is needed */
        free(path);
    }
    free(own_url);
    free(database);
}

static bool configure(rt_remote *remote, const rt_args *args, const char *scheme,
                      const char *authority, const char *port, rt_error *error)
{
    CURL *curl = remote->curl = rt_must(curl_easy_init());
    char host[RT_HOST_SIZE];
    int no_port;
    bool is_loopback = rt_authority_split(authority, host, &no_port) && rt_host_is_loopback(host);
    const char *token_file = rt_arg(args, "token-file");
    if (!(token_file ? rt_token_read(token_file, &remote->token, error)
                     : rt_token_from_environment(&remote->token, error)))
        return false;
    if (!remote->token.text[0] && is_loopback)
        use_own_token(remote, scheme, authority, port);
    if (remote->token.text[0] && !is_loopback && strcmp(scheme, "https") != 0 &&
        !rt_arg(args, "allow-http"))
        return rt_fail(error, RT_ERROR_INVALID,
                       "the token would cross the network unencrypted to %s: use an https:// URL, "
                       "or --allow-http",
                       authority);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, remote->detail);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 128L << 10);
    if (is_loopback) /* $http_proxy would carry the token off this host */
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (rt_arg(args, "ca-file")) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, rt_arg(args, "ca-file"));
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    if (remote->token.text[0]) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, remote->token.text);
    }
    return true;
}

/* A URL may be pasted from the browser: all but its scheme, host, port and path is dropped. */
rt_remote *rt_remote_open(const rt_args *args, rt_error *error)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    rt_remote *remote = rt_must(calloc(1, sizeof *remote));
    CURLU *url = rt_must(curl_url());
    char *scheme = NULL, *host = NULL, *port = NULL, *path = NULL;
    const char *given = rt_arg(args, "server");
    bool ok = !curl_url_set(url, CURLUPART_URL, given, CURLU_GUESS_SCHEME) &&
              !curl_url_get(url, CURLUPART_SCHEME, &scheme, 0) &&
              !curl_url_get(url, CURLUPART_HOST, &host, 0) &&
              !curl_url_get(url, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT) &&
              !curl_url_get(url, CURLUPART_PATH, &path, 0) &&
              (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0);
    if (ok) {
        int length = asprintf(&remote->url, "%s://%s:%s%s", scheme, host, port, path);
        rt_must(length < 0 ? NULL : remote->url);
        while (remote->url[length - 1] == '/')
            remote->url[--length] = '\0';
        ok = configure(remote, args, scheme, host, port, error);
    } else {
        rt_error_set(error, RT_ERROR_INVALID,
                     "--server takes a URL such as http://127.0.0.1:7340, not '%.*s'",
                     (int)strcspn(given, "#"), given);
    }
    curl_free(scheme);
    curl_free(host);
    curl_free(port);
    curl_free(path);
    curl_url_cleanup(url);
    if (ok)
        return remote;
    rt_remote_close(remote);
    return NULL;
}

void rt_remote_close(rt_remote *remote)
{
    curl_easy_cleanup(remote->curl);
    free(remote->url);
    free(remote);
    curl_global_cleanup();
}

typedef struct {
    CURL *curl;
    rt_sink success, failure;
    rt_error *error;
    bool sink_failed;
} transfer;

static int status_of(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static size_t on_data(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    transfer *self = context;
    rt_sink sink = size == 0 || status_of(self->curl) / 100 == 2 ? self->success : self->failure;
    self->sink_failed = self->sink_failed || !sink.take(sink.context, data, size, self->error);
    return self->sink_failed ? 0 : size;
}

static int on_tick(void *context, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                   curl_off_t sent)
{
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    on_data("", 1, 0, context);
    return ((transfer *)context)->sink_failed;
}

static void set_url(const rt_remote *remote, const rt_request *request)
{
    char *url = NULL;
    size_t size;
    FILE *text = rt_must(open_memstream(&url, &size));
    fprintf(text, "%s%s", remote->url, request->path);
    for (size_t i = 0; i < request->query_count; i++) {
        char *value = rt_must(curl_easy_escape(remote->curl, request->query[i].value, 0));
        fprintf(text, "%c%s=%s", i ? '&' : '?', request->query[i].name, value);
        curl_free(value);
    }
    fclose(text);
    curl_easy_setopt(remote->curl, CURLOPT_URL, rt_must(url));
    free(url);
}

static bool is_passing(CURLcode code)
{
    return code == CURLE_COULDNT_CONNECT || code == CURLE_COULDNT_RESOLVE_HOST ||
           code == CURLE_OPERATION_TIMEDOUT || code == CURLE_SEND_ERROR ||
           code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING || code == CURLE_PARTIAL_FILE ||
           code == CURLE_SSL_CONNECT_ERROR;
}

bool rt_remote_send(rt_remote *remote, const rt_request *request, rt_sink success, rt_sink failure,
                    int *status, rt_error *error)
{
    CURL *curl = remote->curl;
    transfer self = {curl, success, failure, error, false};
    struct curl_slist *headers = NULL;
    set_url(remote, request);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    if (strcmp(request->method, "POST") == 0) {
        bool is_csv = strcmp(request->path, "/v1/import") == 0;
        headers = curl_slist_append(NULL, is_csv ? "Content-Type: text/csv"
                                                 : "Content-Type: application/json");
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body ? request->body : "");
    }
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &self);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_tick);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &self);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 1L);
    curl_slist_free_all(headers);
    *status = status_of(curl);
    if (code == CURLE_OK || self.sink_failed)
        return !self.sink_failed;
    return rt_fail(error, is_passing(code) ? RT_ERROR_UNAVAILABLE : RT_ERROR_IO,
                   "no answer from the daemon at %s: %s%s", remote->url,
                   remote->detail[0] ? remote->detail : curl_easy_strerror(code),
                   code == CURLE_PEER_FAILED_VERIFICATION ? "; see --ca-file" : "");
}
