/* The routes that describe the service itself. */
#include "kernels/reduce.h"
#include "server/options.h"
#include "server/render.h"
#include "server/routes.h"

#include <math.h>
#include <stdlib.h>

void rt_get_health(rt_exchange *x)
{
    rt_json_object(&x->out, NULL);
    rt_json_string(&x->out, "status", "ok");
    rt_json_string(&x->out, "version", PACKAGE_VERSION);
    rt_json_string(&x->out, "machine", x->api->local.fingerprint);
    rt_json_end_object(&x->out);
}

void rt_get_openapi(rt_exchange *x)
{
    rt_text_add_bytes(&x->out.text, rt_openapi_file->data, rt_openapi_file->size);
}

static bool offers(const rt_variant *variant, rt_isa isa, int op, int dtype)
{
    rt_problem problem = {(rt_op)op, (redtune_dtype)dtype, {1, 1, 1}};
    return rt_isa_allows(isa, variant->isa) && rt_variant_offers(variant, &problem);
}

static void render_op(rt_json *out, int op, rt_isa isa)
{
    rt_json_object(out, NULL);
    rt_json_string(out, "name", rt_ops[op].name);
    rt_json_bool(out, "exact", rt_ops[op].exact);
    rt_json_array(out, "dtypes");
    for (int dtype = 0; dtype < RT_DTYPE_COUNT; dtype++)
        if (offers(rt_plain_variant(RT_ISA_PORTABLE), isa, op, dtype))
            rt_json_string(out, NULL, rt_dtypes[dtype].name);
    rt_json_end_array(out);
    rt_json_array(out, "variants");
    for (const rt_variant *const *variant = rt_variants; *variant; variant++) {
        bool any = false;
        for (int dtype = 0; dtype < RT_DTYPE_COUNT; dtype++)
            any |= offers(*variant, isa, op, dtype);
        if (any)
            rt_json_string(out, NULL, (*variant)->name);
    }
    rt_json_end_array(out);
    rt_json_end_object(out);
}

static void render_built_ins(rt_json *out, rt_isa isa)
{
    rt_json_array(out, "ops");
    for (int op = 0; op < RT_OP_COUNT; op++)
        render_op(out, op, isa);
    rt_json_end_array(out);
    rt_json_array(out, "dtypes");
    for (int dtype = 0; dtype < RT_DTYPE_COUNT; dtype++) {
        rt_json_object(out, NULL);
        rt_json_string(out, "name", rt_dtypes[dtype].name);
        rt_json_int(out, "bytes", (int64_t)rt_dtypes[dtype].size);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
    rt_json_array(out, "variants");
    for (const rt_variant *const *variant = rt_variants; *variant; variant++) {
        rt_json_object(out, NULL);
        rt_json_string(out, "name", (*variant)->name);
        rt_json_string(out, "isa", rt_isa_name((*variant)->isa));
        rt_json_bool(out, "usable", rt_isa_allows(isa, (*variant)->isa));
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

static void render_plugins(rt_json *out, const rt_plugins *plugins)
{
    rt_json_array(out, "plugins");
    for (size_t i = 0; i < plugins->count; i++) {
        const rt_plugin *plugin = &plugins->items[i];
        rt_json_object(out, NULL);
        rt_json_string(out, "name", plugin->name);
        rt_json_string(out, "op", rt_ops[plugin->op].name);
        rt_json_string(out, "dtype", rt_dtypes[plugin->dtype].name);
        rt_json_string(out, "hash", plugin->hash);
        rt_render_config(out, "default_config", &plugin->default_config);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
}

static void render_suites(rt_exchange *x, const rt_tune_options *options)
{
    rt_json_array(&x->out, "suites");
    for (const char *const *name = rt_suite_names; *name; name++) {
        rt_task *tasks;
        size_t count;
        rt_error error;
        if (!rt_suite_tasks(*name, &tasks, &count, &error)) {
            rt_refuse_with(x, NULL, &error);
            return;
        }
        double seconds = 0;
        for (size_t i = 0; i < count; i++)
            seconds += rt_task_seconds(&tasks[i], options);
        free(tasks);
        rt_json_object(&x->out, NULL);
        rt_json_string(&x->out, "name", *name);
        rt_json_int(&x->out, "problems", (int64_t)count);
        rt_json_real(&x->out, "seconds", ceil(seconds));
        rt_json_end_object(&x->out);
    }
    rt_json_end_array(&x->out);
}

static void render_limits(rt_json *out, const rt_api *api)
{
    rt_json_object(out, "limits");
    rt_json_int(out, "usable_cpus", api->local.resources.usable_cpus);
    rt_json_int(out, "max_chunk", RT_MAX_CHUNK);
    rt_json_int(out, "max_list", RT_MAX_LIST);
    rt_json_int(out, "max_problems", RT_MAX_RUN_PROBLEMS);
    rt_json_int(out, "max_queued_runs", RT_MAX_QUEUED_RUNS);
    rt_json_optional_int(out, "max_run_bytes", (int64_t)api->max_run_bytes, api->max_run_bytes);
    rt_json_int(out, "max_page", RT_MAX_PAGE);
    rt_json_int(out, "max_import_bytes", RT_MAX_IMPORT_BODY);
    rt_json_end_object(out);
}

void rt_get_kernels(rt_exchange *x)
{
    rt_json *out = &x->out;
    rt_tune_options defaults = rt_tune_defaults();
    rt_run_options stored = rt_options_to_stored(&defaults);
    rt_json_object(out, NULL);
    rt_json_string(out, "revision", RT_KERNEL_REVISION);
    render_built_ins(out, x->api->local.resources.isa);
    render_plugins(out, &x->api->plugins);
    render_suites(x, &defaults);
    rt_render_options(out, "defaults", &stored);
    render_limits(out, x->api);
    rt_json_end_object(out);
}
