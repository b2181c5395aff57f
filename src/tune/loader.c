#include "tune/loader.h"

#include "base/hash.h"
#include "kernels/reduce.h"
#include "machine/machine.h"
#include "runtime/problem.h"
#include "tune/space.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Large libraries load slowly from a cluster's file system. */
#define LOADING_PATIENCE 60.0

#define NAME_RULE "must be a lower-case letter, then those, digits or '_', and at most 47 long"

static bool hash_file(rt_plugin *plugin, rt_error *error)
{
    FILE *file = fopen(plugin->path, "re");
    if (!file)
        return rt_fail(error, RT_ERROR_IO, "%s", strerror(errno));
    uint64_t hash = RT_HASH_START;
    char block[1 << 16];
    for (size_t size = sizeof block; size == sizeof block;) {
        size = fread(block, 1, sizeof block, file);
        hash = rt_hash(hash, block, size);
    }
    int code = ferror(file) ? errno : 0;
    fclose(file);
    snprintf(plugin->hash, sizeof plugin->hash, "%016" PRIx64, hash);
    return code == 0 || rt_fail(error, RT_ERROR_IO, "%s", strerror(code));
}

static bool read_identity(const redtune_plugin *info, rt_plugin *plugin, rt_error *error)
{
    rt_error not_an_op;
    if (info->version != REDTUNE_PLUGIN_VERSION)
        return rt_fail(error, RT_ERROR_BAD_FILE,
                       "it has version %d of redtune_plugin.h, and this program has %d; rebuild it",
                       info->version, REDTUNE_PLUGIN_VERSION);
    if (!info->name || !rt_name_is_valid(info->name))
        return rt_fail(error, RT_ERROR_BAD_FILE, "its name " NAME_RULE);
    if (rt_op_parse(info->name, &plugin->op, &not_an_op))
        return rt_fail(error, RT_ERROR_BAD_FILE, "its name, %s, is a built-in op's", info->name);
    if ((unsigned)info->dtype >= RT_DTYPE_COUNT)
        return rt_fail(error, RT_ERROR_BAD_FILE, "its dtype is not a redtune_dtype");
    if (!info->run)
        return rt_fail(error, RT_ERROR_BAD_FILE, "its run function is NULL");
    snprintf(plugin->name, sizeof plugin->name, "%s", info->name);
    plugin->dtype = info->dtype;
    plugin->same_bits = info->same_bits_on_any_threads != 0;
    return rt_op_parse(info->op ? info->op : "", &plugin->op, error);
}

static bool read_chunks(const size_t *chunks, rt_plugin *plugin, rt_error *error)
{
    size_t count = 0;
    for (; chunks && chunks[count] && chunks[count] <= RT_MAX_CHUNK && count < RT_MAX_LIST; count++)
        plugin->chunks[count] = chunks[count];
    plugin->chunk_count = count;
    if (count == 0 || chunks[count] != 0)
        return rt_fail(error, RT_ERROR_BAD_FILE,
                       "its chunks must be 1 to %d numbers of at most %d, and then 0", RT_MAX_LIST,
                       RT_MAX_CHUNK);
    return true;
}

static bool read_variants(const char *const *variants, rt_plugin *plugin, rt_error *error)
{
    static const char *const only_one[] = {"plain", NULL};
    if (!variants || !variants[0])
        variants = only_one;
    for (plugin->variant_count = 0; *variants; variants++) {
        if (plugin->variant_count == RT_MAX_PLUGIN_VARIANTS)
            return rt_fail(error, RT_ERROR_BAD_FILE, "it has more than %d variants",
                           RT_MAX_PLUGIN_VARIANTS);
        if (!rt_name_is_valid(*variants))
            return rt_fail(error, RT_ERROR_BAD_FILE, "a variant's name " NAME_RULE);
        for (size_t i = 0; i < plugin->variant_count; i++) {
            if (strcmp(plugin->variants[i], *variants) == 0)
                return rt_fail(error, RT_ERROR_BAD_FILE, "it lists variant %s twice", *variants);
        }
        snprintf(plugin->variants[plugin->variant_count++], RT_NAME_SIZE, "%s", *variants);
    }
    return true;
}

static bool read_default(const redtune_config *given, rt_plugin *plugin, rt_error *error)
{
    int usable = rt_machine_local()->usable_cpus;
    rt_named_config config = {.chunk = given->chunk, .threads = given->threads};
    if (config.threads <= 0 || config.threads > usable)
        config.threads = usable;
    snprintf(config.variant, sizeof config.variant, "%s",
             given->variant ? given->variant : plugin->variants[0]);
    plugin->default_config = config;
    rt_problem problem = {.op = plugin->op, .dtype = plugin->dtype};
    rt_error cause;
    return rt_space_offers(&problem, plugin, &config, &cause) ||
           rt_fail(error, RT_ERROR_BAD_FILE, "its default config is not offered: %s",
                   cause.message);
}

static bool open_library(const char *path, rt_subject *subject, rt_error *error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return rt_fail(error, RT_ERROR_BAD_FILE, "cannot load it: %s", dlerror());
    subject->has_own_threads = !dlsym(library, "omp_get_num_threads");
    subject->plugin = dlsym(library, "redtune_plugin_info");
    return subject->plugin ||
           rt_fail(error, RT_ERROR_BAD_FILE, "it does not define redtune_plugin_info");
}

static bool read_declaration(const redtune_plugin *info, rt_plugin *plugin, rt_error *error)
{
    return read_identity(info, plugin, error) && read_chunks(info->chunks, plugin, error) &&
           read_variants(info->variants, plugin, error) &&
           read_default(&info->default_config, plugin, error);
}

bool rt_plugin_load(rt_plugin *plugin, rt_subject *subject, rt_error *error)
{
    rt_status_enter(subject->status, &(rt_named_config){0}, LOADING_PATIENCE);
    bool ok = hash_file(plugin, error) && open_library(plugin->path, subject, error) &&
              read_declaration(subject->plugin, plugin, error);
    rt_status_leave(subject->status);
    return ok;
}
