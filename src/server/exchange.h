/* Private to src/server: one request on its way through a route.
 *
 * The first refusal sticks, so a handler reads all its parameters and checks once: rt_reading and
 * rt_writing give NULL after a refusal. Whatever a failed handler wrote is dropped. */
#ifndef RT_SERVER_EXCHANGE_H
#define RT_SERVER_EXCHANGE_H

#include "server/json/schema.h"
#include "server/json/write.h"
#include "server/service.h"

typedef struct {
    rt_api *api;
    const rt_request *request;
    char argument[64]; /* the part of the path that varies */
    const cJSON *body; /* checked against the route's schema, if it has one */

    rt_response *response; /* starts as a 200 with JSON */
    rt_json out;

    rt_error error;
    char field[RT_FIELD_SIZE];
    rt_db *db;
} rt_exchange;

static inline bool rt_refused(const rt_exchange *x)
{
    return x->error.kind != RT_ERROR_NONE;
}

/* field may be NULL. Both return false. */
bool rt_refuse(rt_exchange *x, rt_error_kind kind, const char *field, const char *format, ...)
    RT_PRINTF(4, 5);
bool rt_refuse_with(rt_exchange *x, const char *field, const rt_error *error);

/* The exchange's transaction, begun if need be. It ends with the handler, unless rt_conclude or
 * rt_writing ends it before. A refusal rolls it back. */
rt_db *rt_reading(rt_exchange *x);
rt_db *rt_writing(rt_exchange *x);
bool rt_conclude(rt_exchange *x);

/* Parameters. One that is absent gives NULL, false or the fallback. */

const char *rt_query_text(const rt_exchange *x, const char *name);
int64_t rt_query_int(rt_exchange *x, const char *name, int64_t least, int64_t most,
                     int64_t fallback);
/* A position in choices, which end in NULL. */
int rt_query_choice(rt_exchange *x, const char *name, const char *const *choices, int fallback);
bool rt_query_bool(rt_exchange *x, const char *name, bool *value);
rt_page rt_query_page(rt_exchange *x);

/* The id in the path. what names the resource, for a 404. */
int64_t rt_path_id(rt_exchange *x, const char *what);

/* name is a fingerprint or "local". An unknown one is refused, and gives NULL. */
const rt_known_machine *rt_find_machine(rt_exchange *x, const char *field, const char *name);

/* An op, or a plug-in that is loaded or has results, in lower case. With may_scan, also one that
 * was only ever tried. */
bool rt_query_op(rt_exchange *x, char op[RT_NAME_SIZE], bool may_scan);
bool rt_query_dtype(rt_exchange *x, redtune_dtype *dtype);
bool rt_query_shape(rt_exchange *x, rt_shape *shape);

/* tolerance, cache and max_threads, over what conditions holds. machine may be NULL. */
void rt_query_conditions(rt_exchange *x, const rt_known_machine *machine,
                         rt_conditions *conditions);

/* What an rt_selection points to. */
typedef struct {
    const rt_known_machine *machine; /* NULL: all */
    char op[RT_NAME_SIZE];
    redtune_dtype dtype;
    rt_shape shape;
    bool has_dtype, has_shape;
    int64_t run;
} rt_selector;

/* machine, op, dtype, shape and run. */
rt_selector rt_query_selector(rt_exchange *x, const char *default_machine);
rt_selection rt_selector_view(const rt_selector *selector);

#endif
