#include "server/http/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool parse_port(const char *text, int *port)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 5 || text[digits])
        return false;
    *port = (int)strtol(text, NULL, 10);
    return *port <= 65535;
}

bool rt_authority_split(const char *text, char host[RT_HOST_SIZE], int *port)
{
    bool bracketed = *text == '[';
    text += bracketed;
    size_t length = strcspn(text, bracketed ? "]" : ":");
    if (length >= RT_HOST_SIZE || (bracketed && !text[length]))
        return false;
    memcpy(host, text, length);
    host[length] = '\0';
    const char *rest = text + length + bracketed;
    *port = -1;
    return !*rest || (*rest == ':' && parse_port(rest + 1, port));
}

bool rt_host_is_numeric(const char *host)
{
    struct in6_addr any;
    return inet_pton(AF_INET, host, &any) == 1 || inet_pton(AF_INET6, host, &any) == 1;
}

bool rt_host_is_loopback(const char *host)
{
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1)
        return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
    if (inet_pton(AF_INET6, host, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six);
    return strcasecmp(host, "localhost") == 0;
}

/* Fills in all that follows from the socket address. */
static void describe(rt_address *address)
{
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo((struct sockaddr *)&address->socket, address->socket_size, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    parse_port(port, &address->port);
    address->is_loopback = rt_host_is_loopback(host);
    address->is_wildcard = strcmp(host, "0.0.0.0") == 0 || strcmp(host, "::") == 0;
}

bool rt_address_parse(const char *text, rt_address *address, rt_error *error)
{
    *address = (rt_address){0};
    if (!parse_port(text, &address->port) &&
        (!rt_authority_split(text, address->host, &address->port) || address->port < 0))
        return rt_fail(error, RT_ERROR_INVALID,
                       "bad address '%s'; write HOST:PORT, such as 127.0.0.1:7340 or [::1]:7340",
                       text);
    if (!address->host[0])
        snprintf(address->host, sizeof address->host, "127.0.0.1");
    char port[16];
    snprintf(port, sizeof port, "%d", address->port);
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(address->host, port, &hints, &found);
    if (failure)
        return rt_fail(error, RT_ERROR_INVALID, "cannot resolve '%s': %s", address->host,
                       gai_strerror(failure));
    memcpy(&address->socket, found->ai_addr, found->ai_addrlen);
    address->socket_size = found->ai_addrlen;
    freeaddrinfo(found);
    describe(address);
    return true;
}

int rt_address_listen(rt_address *address, rt_error *error)
{
    struct sockaddr *name = (struct sockaddr *)&address->socket;
    int on = 1;
    int fd = socket(name->sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(fd, name, address->socket_size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, name, &address->socket_size) == 0) {
        describe(address);
        return fd;
    }
    int cause = errno;
    rt_error_set(error, RT_ERROR_IO, "cannot listen on %s port %d: %s%s", address->host,
                 address->port, strerror(cause),
                 cause == EADDRINUSE ? "; choose another port with --listen" : "");
    if (fd >= 0)
        close(fd);
    return -1;
}
