/* Private to src/server: what stands behind an rt_api. */
#ifndef RT_SERVER_SERVICE_H
#define RT_SERVER_SERVICE_H

#include "runtime/validators.h"
#include "server/api.h"
#include "store/results.h"
#include "tune/tune.h"

#include <pthread.h>

/* The stated limits. docs/http.md lists them. */
enum {
    RT_MAX_PAGE = 1000,
    RT_MAX_RUN_PROBLEMS = 10000,
    RT_MAX_QUEUED_RUNS = 1000,
    RT_MAX_JSON_BODY = 4 << 20,
    RT_MAX_BUNDLE_BODY = 16 << 20,
    RT_MAX_IMPORT_BODY = 64 << 20,
};

/* A machine's validators never change, so one that was read stays until the api closes. */
typedef struct rt_known_machine {
    char fingerprint[RT_FINGERPRINT_SIZE];
    rt_validators validators;
    rt_resources resources;
    const struct rt_known_machine *next;
} rt_known_machine;

struct rt_api {
    rt_api_mode mode;
    char *database;
    void (*log)(bool is_error, const char *line);
    size_t max_run_bytes; /* 0: whatever the machine can give */
    rt_plugins plugins;
    rt_store *store;
    rt_known_machine local;
    _Atomic(const rt_known_machine *) others;
    struct rt_queue *queue;
    struct rt_shelves *shelves;
    struct rt_metrics *metrics;
};

void rt_service_log(const rt_api *api, bool is_error, const char *format, ...) RT_PRINTF(3, 4);

/* NULL if there is none. With a NULL db it finds only those that were read before. */
const rt_known_machine *rt_service_machine(rt_api *api, rt_db *db, const char *fingerprint);

/* Stores this machine, with its hardware, if it is new. */
void rt_service_add_local(rt_api *api, rt_db *db);

/* Whether a plug-in of that name is loaded, and the result is of another build of it. */
bool rt_service_plugin_differs(const rt_api *api, const rt_result_record *result);

/* Refuses a task that cannot run here, or is past the limit on a run's memory. */
bool rt_service_admits(const rt_api *api, const rt_task *task, const rt_tune_options *options,
                       rt_error *error);

/* Marks the runs of commands that died as failed, if the database can be written. */
void rt_service_reap(rt_api *api);

#endif
