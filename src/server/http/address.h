/* Where the daemon listens. */
#ifndef RT_SERVER_HTTP_ADDRESS_H
#define RT_SERVER_HTTP_ADDRESS_H

#include "base/error.h"

#include <sys/socket.h>

enum { RT_HOST_SIZE = 256 };

typedef struct {
    char host[RT_HOST_SIZE]; /* as it was written, without brackets */
    int port;
    bool is_loopback, is_wildcard;
    struct sockaddr_storage socket;
    socklen_t socket_size;
} rt_address;

/* Splits HOST, HOST:PORT, [IPV6] or [IPV6]:PORT. *port is -1 where there is none. */
bool rt_authority_split(const char *text, char host[RT_HOST_SIZE], int *port);

/* Whether host is an IPv4 or IPv6 address, and not a name. */
bool rt_host_is_numeric(const char *host);

/* Whether host is "localhost" or a loopback address. Asks no resolver. */
bool rt_host_is_loopback(const char *host);

/* Takes HOST:PORT, or :PORT or PORT for 127.0.0.1, and resolves it. Binds nothing. */
bool rt_address_parse(const char *text, rt_address *address, rt_error *error);

/* Returns a listening socket, or -1. A port of 0 becomes the one that the system chose. */
int rt_address_listen(rt_address *address, rt_error *error);

#endif
