/* Who may ask for what. These are decisions only: nothing here touches a socket. */
#ifndef RT_SERVER_HTTP_GUARD_H
#define RT_SERVER_HTTP_GUARD_H

#include "server/http/address.h"
#include "server/http/token.h"

typedef struct {
    rt_address address;
    rt_token token;
    bool has_tls;
    bool behind_proxy;                /* the operator says that a proxy in front provides TLS */
    bool private_reads;               /* reads need the token, even on loopback */
    const char *const *allowed_hosts; /* further names for the daemon, ending in NULL; or NULL */
    char own_name[RT_HOST_SIZE];      /* this host's */
} rt_guard;

/* Refuses to face a network without TLS. */
bool rt_guard_check_exposure(const rt_guard *guard, rt_error *error);

/* Refuses to face a network with a token short enough to guess. */
bool rt_guard_check_token(const rt_guard *guard, rt_error *error);

/* The values of the headers that bear on the decision; NULL where absent. */
typedef struct {
    const char *host, *origin, *authorization, *fetch_site, *fetch_mode;
} rt_credentials;

typedef enum { RT_ACCESS_PUBLIC, RT_ACCESS_READ, RT_ACCESS_WRITE } rt_access;

typedef struct {
    int status; /* 0: not refused */
    const char *code;
    char message[320];
} rt_refusal;

/* Returns false. */
bool rt_http_refuse(rt_refusal *refusal, int status, const char *code, const char *format, ...)
    RT_PRINTF(4, 5);

/* Sets *has_token either way, and fills the refusal when it returns false. */
bool rt_guard_admit(const rt_guard *guard, const rt_credentials *sent, rt_access access,
                    bool *has_token, rt_refusal *refusal);

#endif
