/* The list of plug-ins, which workers describe. */
#include "tune/process.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const rt_plugin *rt_plugins_find(const rt_plugins *plugins, const char *name, redtune_dtype dtype)
{
    for (size_t i = 0; plugins && i < plugins->count; i++) {
        if (plugins->items[i].dtype == dtype && strcasecmp(plugins->items[i].name, name) == 0)
            return &plugins->items[i];
    }
    return NULL;
}

void rt_plugins_free(rt_plugins *plugins)
{
    free(plugins->items);
    *plugins = (rt_plugins){0};
}

static bool describe(const char *path, rt_plugin *plugin, rt_error *error)
{
    rt_request request = {.kind = RT_REQUEST_DESCRIBE};
    if (!realpath(path, request.plugin.path))
        return rt_fail(error, RT_ERROR_NOT_FOUND, "plug-in %s: %s", path, strerror(errno));
    rt_worker_report report;
    rt_worker_run(&request, &(rt_worker_watcher){0}, &report);
    free(report.trials);
    if (report.end == RT_WORKER_NOT_STARTED)
        return rt_fail(error, report.cause.kind, "%s", report.cause.message);
    if (report.end != RT_WORKER_REPLIED)
        return rt_fail(error, RT_ERROR_BAD_FILE, "plug-in %s: while loading, it %s", path,
                       report.cause.message);
    if (report.reply.kind != RT_REPLY_DONE)
        return rt_fail(error, RT_ERROR_BAD_FILE, "plug-in %s: %s", path,
                       report.reply.error.message);
    *plugin = report.reply.plugin;
    return true;
}

static bool add_file(rt_plugins *plugins, const char *path, rt_error *error)
{
    rt_plugin plugin;
    if (!describe(path, &plugin, error))
        return false;
    /* A results file keeps one hash for a name, so a name means one file whatever the dtype. */
    for (size_t i = 0; i < plugins->count; i++) {
        const rt_plugin *other = &plugins->items[i];
        if (strcmp(other->name, plugin.name) == 0)
            return strcmp(other->hash, plugin.hash) == 0 ||
                   rt_fail(error, RT_ERROR_BAD_FILE, "plug-in %s: the name %s is taken by %s", path,
                           plugin.name, other->path);
    }
    rt_plugin *items = realloc(plugins->items, (plugins->count + 1) * sizeof *items);
    if (!items)
        return rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    plugins->items = items;
    items[plugins->count++] = plugin;
    return true;
}

static int is_shared_object(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && suffix && strcmp(suffix, ".so") == 0;
}

bool rt_plugins_add(rt_plugins *plugins, const char *path, rt_error *error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_shared_object, alphasort);
    if (count < 0 && errno == ENOTDIR)
        return add_file(plugins, path, error);
    if (count < 0)
        return rt_fail(error, RT_ERROR_NOT_FOUND, "plug-in %s: %s", path, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char file[PATH_MAX + NAME_MAX + 2];
        rt_error later;
        snprintf(file, sizeof file, "%s/%s", path, entries[i]->d_name);
        ok = add_file(plugins, file, ok ? error : &later) && ok;
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}
