/* Private to src/server: the routes. openapi.json describes each; a test holds the two together. */
#ifndef RT_SERVER_ROUTES_H
#define RT_SERVER_ROUTES_H

#include "server/exchange.h"
#include "store/runs.h"

typedef struct {
    const char *method, *path; /* one segment of the path may be a {name} */
    void (*handle)(rt_exchange *x);
    const char *parameters; /* the names it takes, with ", " between them */
    const char *schema;     /* of a JSON body */
    size_t max_body;
    bool is_quick; /* it never waits for the writer, and looks at few rows */
} rt_route;

enum { RT_ROUTE_COUNT = 26 };
extern const rt_route rt_routes[RT_ROUTE_COUNT];

void rt_get_health(rt_exchange *x);
void rt_get_openapi(rt_exchange *x);
void rt_get_kernels(rt_exchange *x);
void rt_get_metrics(rt_exchange *x);

void rt_get_hardware(rt_exchange *x);
void rt_get_machines(rt_exchange *x);
void rt_get_machine(rt_exchange *x);

/* The run that the path names. */
bool rt_find_run(rt_exchange *x, rt_run_record *run);
void rt_post_run(rt_exchange *x);
void rt_post_cancel(rt_exchange *x);
void rt_get_runs(rt_exchange *x);
void rt_get_run(rt_exchange *x);
void rt_get_problems(rt_exchange *x);
void rt_get_trials(rt_exchange *x);
void rt_get_events(rt_exchange *x);

void rt_get_best(rt_exchange *x);
void rt_get_results(rt_exchange *x);
void rt_get_result(rt_exchange *x);
void rt_get_comparison(rt_exchange *x);

void rt_get_results_csv(rt_exchange *x);
void rt_get_trials_csv(rt_exchange *x);
void rt_get_trials_t4(rt_exchange *x);
void rt_get_bundle(rt_exchange *x);
void rt_post_import(rt_exchange *x);
void rt_post_bundle(rt_exchange *x);
void rt_post_prune(rt_exchange *x);
void rt_post_backup(rt_exchange *x);

#endif
