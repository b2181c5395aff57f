#include "server/http/guard.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHORTEST_EXPOSED_TOKEN = 16 };

static bool is_exposed(const rt_guard *guard)
{
    return !guard->address.is_loopback || guard->behind_proxy;
}

bool rt_guard_check_exposure(const rt_guard *guard, rt_error *error)
{
    if (guard->address.is_loopback || guard->has_tls || guard->behind_proxy)
        return true;
    return rt_fail(error, RT_ERROR_INVALID,
                   "%s is not a loopback address, so TLS is required: give --tls-cert and "
                   "--tls-key, or --behind-proxy if a proxy in front provides it",
                   guard->address.host);
}

bool rt_guard_check_token(const rt_guard *guard, rt_error *error)
{
    if (!is_exposed(guard) || strlen(guard->token.text) >= SHORTEST_EXPOSED_TOKEN)
        return true;
    return rt_fail(error, RT_ERROR_INVALID,
                   "a daemon that other hosts can reach needs a token of %d characters or more",
                   SHORTEST_EXPOSED_TOKEN);
}

bool rt_http_refuse(rt_refusal *refusal, int status, const char *code, const char *format, ...)
{
    refusal->status = status;
    refusal->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_listed(const rt_guard *guard, const char *host)
{
    for (const char *const *name = guard->allowed_hosts; name && *name; name++)
        if (strcasecmp(*name, host) == 0)
            return true;
    return false;
}

/* A page can point a name of its own at our address (DNS rebinding), so only names that are known
 * to be ours pass. Any port does, for tunnels. */
static bool is_our_host(const rt_guard *guard, const char *host)
{
    if (strcasecmp(host, guard->address.host) == 0 || rt_host_is_loopback(host) ||
        is_listed(guard, host))
        return true;
    return !guard->address.is_loopback &&
           (rt_host_is_numeric(host) || (*host && strcasecmp(host, guard->own_name) == 0));
}

static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

static bool is_our_origin(const rt_guard *guard, const rt_credentials *sent)
{
    const char *authority = after(sent->origin, "https://");
    if (!authority && !guard->has_tls)
        authority = after(sent->origin, "http://");
    if (!authority)
        return false;
    if (strcasecmp(authority, sent->host) == 0)
        return true;
    /* A proxy may have replaced the Host that the browser sent. */
    char host[RT_HOST_SIZE];
    int port;
    return guard->behind_proxy && rt_authority_split(authority, host, &port) &&
           is_listed(guard, host);
}

/* An <img> or <script> on another site sends no Origin, but browsers mark it. A link may lead in.
 */
static bool is_foreign_embedding(const rt_credentials *sent)
{
    return sent->fetch_site && strcmp(sent->fetch_site, "same-origin") != 0 &&
           strcmp(sent->fetch_site, "none") != 0 &&
           !(sent->fetch_mode && strcmp(sent->fetch_mode, "navigate") == 0);
}

bool rt_guard_admit(const rt_guard *guard, const rt_credentials *sent, rt_access access,
                    bool *has_token, rt_refusal *refusal)
{
    const char *offered = sent->authorization ? after(sent->authorization, "Bearer ") : NULL;
    *has_token = offered && rt_token_matches(&guard->token, offered + strspn(offered, " "));

    char host[RT_HOST_SIZE];
    int port;
    if (!sent->host || !rt_authority_split(sent->host, host, &port))
        return rt_http_refuse(refusal, 400, "bad_host", "the request needs one valid Host header");
    if (!is_our_host(guard, host))
        return rt_http_refuse(
            refusal, 403, "forbidden_host",
            "this daemon does not answer to the Host '%.100s'; if that name is its "
            "own, start it with --allow-host",
            host);
    if ((sent->origin && !is_our_origin(guard, sent)) || is_foreign_embedding(sent))
        return rt_http_refuse(refusal, 403, "forbidden_origin",
                              "a page of another Origin may not use this daemon");

    bool reads_need_token = is_exposed(guard) || guard->private_reads;
    if (*has_token || access == RT_ACCESS_PUBLIC || (access == RT_ACCESS_READ && !reads_need_token))
        return true;
    return rt_http_refuse(refusal, 401, "unauthorized", "%s",
                          offered ? "the token is wrong"
                                  : "this request needs the header 'Authorization: Bearer TOKEN'");
}
