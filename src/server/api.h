/* Every route of the service, free of any transport. The daemon calls these for HTTP requests and a
 * local command calls them in-process, so both give the same bytes. src/server/openapi.json
 * describes the routes. Every function may be called from any thread. */
#ifndef RT_SERVER_API_H
#define RT_SERVER_API_H

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct rt_api rt_api;

typedef enum {
    RT_API_READ,   /* creates nothing: a database that does not exist reads as an empty one */
    RT_API_WRITE,  /* creates the database, and its folder, private to the user */
    RT_API_DAEMON, /* like RT_API_WRITE, but refused while another daemon has the database */
} rt_api_mode;

typedef struct {
    const char *database;
    rt_api_mode mode;
    const char *const *plugins; /* shared objects, or folders of them, ending in NULL; or NULL */
    size_t max_run_bytes;       /* the most memory a run may take; 0: the default */
    /* Hears of runs starting and ending, and of faults. May be NULL. */
    void (*log)(bool is_error, const char *line);
} rt_api_options;

rt_api *rt_api_open(const rt_api_options *options, rt_error *error);

/* Stops the queue. Every response must have been freed. */
void rt_api_close(rt_api *api);

/* Requests */

typedef struct {
    const char *name;
    const char *value; /* decoded; NULL for `?name` */
} rt_parameter;

typedef struct {
    const char *method; /* HEAD is answered like GET */
    const char *path;   /* decoded, without the query */
    const rt_parameter *query;
    size_t query_count;
    const char *body; /* need not end in NUL */
    size_t body_size;
} rt_request;

/* What a transport must know before it reads a body. */
typedef struct {
    bool exists;     /* if not, rt_api_handle answers 404 or 405 */
    bool writes;     /* it changes state, so it needs the token */
    bool slow;       /* it may wait for the disk or scan a table: keep it off a shared event loop */
    size_t max_body; /* in bytes */
} rt_route_info;

rt_route_info rt_api_route(const char *method, const char *path);

typedef struct rt_stream rt_stream;

typedef struct {
    int status;
    const char *content_type; /* this and the next two are static */
    const char *filename;     /* to offer a download under, or NULL */
    const char *allow;        /* the methods that a 405 lists, or NULL */
    char *body;               /* from malloc, with a NUL after `size` bytes; NULL if streamed */
    size_t size;
    rt_stream *stream;
} rt_response;

/* Always answers: a failure is a response with the error body. */
void rt_api_handle(rt_api *api, const rt_request *request, rt_response *response);

/* The error body, for refusals that a transport makes itself. */
void rt_response_error(rt_response *response, int status, const char *code, const char *message);

/* Frees the body and the stream. To keep either, set it to NULL first. */
void rt_response_free(rt_response *response);

enum { RT_STREAM_END = -1, RT_STREAM_FAILED = -2 };

/* Fills up to `size` bytes and returns how many, or one of the above. It never waits for an event
 * and holds no lock between calls. Only a text/event-stream returns 0, for "nothing yet". */
ssize_t rt_stream_read(rt_stream *stream, char *buffer, size_t size, rt_error *error);
void rt_stream_free(rt_stream *stream);

/* Waits until a run may have news since the call that returned `seen` (0 at first), or for the
 * timeout. Runs of other processes wake nobody, so read event streams after a timeout too. */
uint64_t rt_api_wait(rt_api *api, uint64_t seen, int timeout_ms);

/* Counts a request that the transport refused, for /metrics. */
void rt_api_count_refusal(rt_api *api, int status);

/* Runs */

/* Starts the thread that executes this api's runs in turn. A daemon takes every queued run, those
 * that an earlier daemon left unfinished included. A local command takes only the runs that it
 * posted, and no daemon takes those. So a local `tune` is: start the queue, POST /v1/runs, read
 * /v1/runs/ID/events to its end, and POST /v1/runs/ID/cancel on Ctrl-C. */
bool rt_api_start_queue(rt_api *api, rt_error *error);

/* Ends the worker, the thread and every event stream, within a second. A daemon's run goes back to
 * the queue; a local command's is cancelled. Finished problems are kept. */
void rt_api_stop_queue(rt_api *api);

/* Upkeep */

/* Writes a consistent copy of the live database to a private file, by rename. */
bool rt_api_backup(rt_api *api, const char *path, rt_error *error);

#endif
