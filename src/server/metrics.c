#include "server/metrics.h"

#include "runtime/nearest.h"
#include "store/listing.h"
#include "store/machines.h"
#include "store/runs.h"
#include "store/trials.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STATUS_END = 600, BUCKETS = 8, SOURCES = REDTUNE_SOURCE_TUNED + 1 };

static const int64_t bucket_ns[BUCKETS] = {10000,     100000,     1000000,     10000000,
                                           100000000, 1000000000, 10000000000, INT64_MAX};

struct rt_metrics {
    atomic_int_fast64_t requests[RT_ROUTE_COUNT + 1][STATUS_END]; /* the last row: no route */
    atomic_int_fast64_t durations[BUCKETS], total_ns;
    atomic_int_fast64_t answers[SOURCES];
};

rt_metrics *rt_metrics_new(void)
{
    return calloc(1, sizeof(rt_metrics));
}

static void bump(atomic_int_fast64_t *counter, int64_t amount)
{
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

void rt_metrics_count(rt_metrics *metrics, const rt_route *route, int status, int64_t ns)
{
    bump(&metrics->requests[route ? route - rt_routes : RT_ROUTE_COUNT][status % STATUS_END], 1);
    if (!route)
        return;
    size_t bucket = 0;
    while (ns > bucket_ns[bucket])
        bucket++;
    bump(&metrics->durations[bucket], 1);
    bump(&metrics->total_ns, ns);
}

void rt_metrics_count_best(rt_metrics *metrics, redtune_source source)
{
    bump(&metrics->answers[source], 1);
}

void rt_api_count_refusal(rt_api *api, int status)
{
    rt_metrics_count(api->metrics, NULL, status, 0);
}

static void declare(rt_text *out, const char *name, const char *type, const char *help)
{
    rt_text_printf(out, "# HELP redtune_%s %s\n# TYPE redtune_%s %s\n", name, help, name, type);
}

static void add_gauge(rt_text *out, const char *name, const char *help, int64_t value)
{
    declare(out, name, "gauge", help);
    rt_text_printf(out, "redtune_%s %" PRId64 "\n", name, value);
}

static void add_requests(rt_text *out, rt_metrics *metrics)
{
    declare(out, "http_requests_total", "counter", "Requests answered.");
    for (size_t row = 0; row <= RT_ROUTE_COUNT; row++) {
        const rt_route *route = row < RT_ROUTE_COUNT ? &rt_routes[row] : NULL;
        for (int status = 0; status < STATUS_END; status++) {
            int64_t count = metrics->requests[row][status];
            if (count)
                rt_text_printf(out,
                               "redtune_http_requests_total{method=\"%s\",route=\"%s\",code=\"%d\"}"
                               " %" PRId64 "\n",
                               route ? route->method : "", route ? route->path : "none", status,
                               count);
        }
    }

#define DURATION "http_request_duration_seconds"
    declare(out, DURATION, "histogram", "Time in a route, to a stream's first batch.");
    int64_t count = 0;
    for (size_t i = 0; i < BUCKETS; i++) {
        count += metrics->durations[i];
        char bound[16] = "+Inf";
        if (i + 1 < BUCKETS)
            snprintf(bound, sizeof bound, "%g", (double)bucket_ns[i] / 1e9);
        rt_text_printf(out, "redtune_" DURATION "_bucket{le=\"%s\"} %" PRId64 "\n", bound, count);
    }
    rt_text_printf(out, "redtune_" DURATION "_sum %.9f\nredtune_" DURATION "_count %" PRId64 "\n",
                   (double)metrics->total_ns / 1e9, count);

    declare(out, "best_answers_total", "counter", "Answers of /v1/best.");
    for (int source = 0; source < SOURCES; source++)
        rt_text_printf(out, "redtune_best_answers_total{source=\"%s\"} %" PRId64 "\n",
                       rt_source_name((redtune_source)source), (int64_t)metrics->answers[source]);
}

void rt_get_metrics(rt_exchange *x)
{
    rt_service_reap(x->api);
    rt_db *db = rt_reading(x);
    if (!db)
        return;
    rt_text *out = &x->out.text;
    x->response->content_type = "text/plain; version=0.0.4; charset=utf-8";
    declare(out, "build_info", "gauge", "The version, and this machine's fingerprint.");
    rt_text_printf(out, "redtune_build_info{version=\"%s\",machine=\"%s\"} 1\n", PACKAGE_VERSION,
                   x->api->local.fingerprint);
    add_requests(out, x->api->metrics);
    declare(out, "runs", "gauge", "Stored runs.");
    for (unsigned state = 0; state < RT_RUN_STATE_COUNT; state++)
        rt_text_printf(out, "redtune_runs{state=\"%s\"} %" PRId64 "\n", rt_run_states[state],
                       rt_runs_count(db, &(rt_run_filter){.states = 1U << state}));
    add_gauge(out, "results", "Current results, of every machine.",
              rt_results_count(db, &(rt_result_filter){0}));
    add_gauge(out, "trials", "Stored trials.", rt_trials_count(db));
    add_gauge(out, "machines", "Stored machines.", rt_machines_count(db, ""));
    add_gauge(out, "database_bytes", "The size of the database.", rt_db_bytes(db));
}
