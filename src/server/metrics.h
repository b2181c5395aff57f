/* Private to src/server: the counters behind /metrics. */
#ifndef RT_SERVER_METRICS_H
#define RT_SERVER_METRICS_H

#include "server/routes.h"

typedef struct rt_metrics rt_metrics;

/* Free it with free. */
rt_metrics *rt_metrics_new(void);

/* route is NULL for a request that reached none. */
void rt_metrics_count(rt_metrics *metrics, const rt_route *route, int status, int64_t ns);
void rt_metrics_count_best(rt_metrics *metrics, redtune_source source);

#endif
