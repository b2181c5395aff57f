#include "server/service.h"

#include "server/metrics.h"
#include "server/queue.h"
#include "server/render.h"
#include "server/shelves.h"
#include "store/machines.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void rt_service_log(const rt_api *api, bool is_error, const char *format, ...)
{
    if (!api->log)
        return;
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    api->log(is_error, line);
}

static const rt_known_machine *find_known(const rt_known_machine *list, const char *fingerprint)
{
    while (list && strcmp(fingerprint, list->fingerprint) != 0)
        list = list->next;
    return list;
}

const rt_known_machine *rt_service_machine(rt_api *api, rt_db *db, const char *fingerprint)
{
    if (strcmp(fingerprint, api->local.fingerprint) == 0)
        return &api->local;
    const rt_known_machine *known = find_known(api->others, fingerprint);
    if (known || !db)
        return known;
    rt_known_machine *machine = malloc(sizeof *machine);
    if (!machine)
        rt_db_fail(db, &(rt_error){RT_ERROR_MEMORY, "out of memory"});
    if (!machine || !rt_machine_get(db, fingerprint, &machine->validators) || !rt_db_ok(db)) {
        free(machine);
        return NULL;
    }
    RT_SET_TEXT(machine->fingerprint, fingerprint);
    machine->resources = rt_validators_resources(&machine->validators);
    /* Machines are compared by address, so of two threads that read one, only one may add it. */
    for (machine->next = api->others;;) {
        const rt_known_machine *twin = find_known(machine->next, fingerprint);
        if (twin) {
            free(machine);
            return twin;
        }
        if (atomic_compare_exchange_weak(&api->others, &machine->next, machine))
            return machine;
    }
}

void rt_service_add_local(rt_api *api, rt_db *db)
{
    rt_json hardware = {0};
    rt_json_object(&hardware, NULL);
    rt_render_hardware(&hardware, rt_machine_local());
    rt_json_end_object(&hardware);
    char fingerprint[RT_FINGERPRINT_SIZE];
    rt_machine_add(db, &api->local.validators, hardware.text.failed ? NULL : hardware.text.data,
                   fingerprint);
    free(hardware.text.data);
}

static bool plugin_differs(void *plugins, const char *name, redtune_dtype dtype, const char *hash)
{
    const rt_plugin *plugin = rt_plugins_find(plugins, name, dtype);
    return plugin && strcmp(plugin->hash, hash) != 0;
}

bool rt_service_plugin_differs(const rt_api *api, const rt_result_record *result)
{
    return plugin_differs((void *)&api->plugins, result->subject.op, result->subject.dtype,
                          result->plugin_hash);
}

bool rt_service_admits(const rt_api *api, const rt_task *task, const rt_tune_options *options,
                       rt_error *error)
{
    return rt_task_check(task, options, &api->plugins, api->max_run_bytes, error);
}

void rt_service_reap(rt_api *api)
{
    rt_error ignored;
    rt_db *db = rt_store_read(api->store, &ignored);
    bool any = db && rt_runs_any_abandoned(db);
    if (!db || !rt_db_end(db, &ignored) || !any)
        return;
    rt_store_options options = {.path = api->database, .mode = RT_STORE_WRITE};
    rt_store *store = api->mode == RT_API_READ ? rt_store_open(&options, &ignored) : api->store;
    if (store && (db = rt_store_write(store, &ignored))) {
        rt_runs_reap(db);
        rt_db_end(db, &ignored);
    }
    if (store != api->store)
        rt_store_close(store);
}

static bool open_parts(rt_api *api, const rt_api_options *options, rt_error *error)
{
    api->local.validators = *rt_local_validators();
    api->local.resources = rt_validators_resources(&api->local.validators);
    rt_validators_fingerprint(&api->local.validators, api->local.fingerprint);
    /* A daemon shares its node, and takes orders from whoever has the token. */
    if (!api->max_run_bytes && api->mode == RT_API_DAEMON)
        api->max_run_bytes = rt_machine_local()->memory_bytes / 2;

    api->database = strdup(options->database);
    api->queue = rt_queue_new(api);
    api->shelves = rt_shelves_new(api);
    api->metrics = rt_metrics_new();
    if (!api->database || !api->queue || !api->shelves || !api->metrics)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    for (const char *const *path = options->plugins; path && *path; path++)
        if (!rt_plugins_add(&api->plugins, *path, error))
            return false;

    static const rt_store_mode modes[] = {[RT_API_READ] = RT_STORE_READ,
                                          [RT_API_WRITE] = RT_STORE_WRITE,
                                          [RT_API_DAEMON] = RT_STORE_DAEMON};
    api->store = rt_store_open(
        &(rt_store_options){api->database, modes[api->mode], plugin_differs, &api->plugins}, error);
    if (!api->store)
        return false;
    const char *network = rt_store_network(api->store);
    if (network && api->mode != RT_API_READ)
        rt_service_log(api, true,
                       "the database %s is on a network file system (%s), so it uses a slower "
                       "journal in place of WAL; a local disk and `redtune push` are safer",
                       api->database, network);
    return true;
}

rt_api *rt_api_open(const rt_api_options *options, rt_error *error)
{
    rt_api *api = calloc(1, sizeof *api);
    if (!api) {
        rt_error_set(error, RT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    api->mode = options->mode;
    api->log = options->log;
    api->max_run_bytes = options->max_run_bytes;
    if (open_parts(api, options, error))
        return api;
    rt_api_close(api);
    return NULL;
}

void rt_api_close(rt_api *api)
{
    if (!api)
        return;
    rt_queue_free(api->queue);
    rt_shelves_free(api->shelves);
    free(api->metrics);
    rt_store_close(api->store);
    rt_plugins_free(&api->plugins);
    for (const rt_known_machine *known = api->others, *next; known; known = next) {
        next = known->next;
        free((void *)known);
    }
    free(api->database);
    free(api);
}

bool rt_api_backup(rt_api *api, const char *path, rt_error *error)
{
    return rt_store_backup(api->store, path, error);
}
