#include "server/render.h"

#include "runtime/problem.h"
#include "server/queue.h"

#include <math.h>
#include <string.h>

void rt_render_page(rt_json *out, rt_page page, int64_t total)
{
    rt_json_int(out, "total", total);
    rt_json_int(out, "offset", page.offset);
    rt_json_int(out, "limit", page.limit);
}

void rt_render_shape(rt_json *out, const char *key, const rt_shape *shape)
{
    char text[RT_SHAPE_TEXT_SIZE];
    rt_json_string(out, key, shape ? rt_shape_format(shape, text) : NULL);
}

void rt_render_subject(rt_json *out, const rt_subject *subject)
{
    rt_json_string(out, "op", subject->op);
    rt_json_string(out, "dtype", rt_dtypes[subject->dtype].name);
    rt_render_shape(out, "shape", &subject->shape);
}

void rt_render_config(rt_json *out, const char *key, const rt_named_config *config)
{
    if (!config->chunk) {
        rt_json_raw(out, key, NULL);
        return;
    }
    rt_json_object(out, key);
    rt_json_int(out, "chunk", (int64_t)config->chunk);
    rt_json_int(out, "threads", config->threads);
    rt_json_string(out, "variant", config->variant);
    rt_json_end_object(out);
}

static void render_conditions(rt_json *out, const rt_conditions *conditions)
{
    rt_json_real(out, "tolerance", conditions->tolerance);
    rt_json_string(out, "cache", rt_conditions_cache(conditions));
    rt_json_int(out, "max_threads", conditions->max_threads);
}

void rt_render_options(rt_json *out, const char *key, const rt_run_options *options)
{
    rt_json_object(out, key);
    rt_json_real(out, "budget_seconds", options->budget_seconds);
    render_conditions(out, &options->conditions);
    rt_json_raw(out, "chunks", options->chunks);
    rt_json_raw(out, "threads", options->threads);
    rt_json_int(out, "seed", options->seed);
    rt_json_bool(out, "exhaustive", options->exhaustive);
    rt_json_end_object(out);
}

void rt_render_result(rt_json *out, const char *key, const rt_api *api,
                      const rt_result_record *result)
{
    rt_json_object(out, key);
    rt_json_int(out, "id", result->id);
    rt_json_string(out, "kind", result->kind);
    rt_json_bool(out, "current", result->is_current);
    rt_json_bool(out, "stale",
                 strcmp(result->machine, api->local.fingerprint) != 0 ||
                     rt_service_plugin_differs(api, result));
    rt_json_string(out, "machine", result->machine);
    rt_json_optional_int(out, "run", result->run, result->run);
    rt_json_optional_int(out, "problem", result->position, result->run);
    rt_render_subject(out, &result->subject);
    rt_json_int(out, "bytes", result->bytes);
    render_conditions(out, &result->conditions);
    rt_render_config(out, "config", &result->config);
    rt_render_config(out, "default_config", &result->default_config);
#define RENDER_FIGURE(name) rt_json_real(out, #name, result->name);
    RT_FIGURES(RENDER_FIGURE)
    rt_json_optional_string(out, "level", result->level);
    rt_json_bool(out, "noisy", result->noisy);
    rt_json_bool(out, "regressed", result->regressed);
    rt_json_optional_string(out, "plugin_hash", result->plugin_hash);
    rt_json_string(out, "created_at", result->created_at);
    rt_json_end_object(out);
}

void rt_render_trial(rt_json *out, const char *key, const rt_problem_record *problem,
                     const rt_trial_record *trial)
{
    rt_json_object(out, key);
    rt_json_int(out, "problem", problem->position);
    rt_render_subject(out, &problem->subject);
    rt_render_config(out, "config", &trial->config);
    rt_json_bool(out, "is_default", trial->is_default);
    rt_json_string(out, "verdict", trial->verdict);
    rt_json_string(out, "reason", trial->reason);
    rt_json_real(out, "error", trial->error);
    rt_json_real(out, "time_ns", trial->time_ns);
    rt_json_raw(out, "samples_ns", trial->samples_ns);
    rt_json_end_object(out);
}

void rt_render_problem(rt_json *out, const char *key, const rt_api *api, rt_db *db,
                       const rt_problem_record *problem)
{
    rt_json_object(out, key);
    rt_json_int(out, "index", problem->position);
    rt_render_subject(out, &problem->subject);
    rt_json_string(out, "state", problem->state);
    rt_json_optional_string(out, "message", problem->message);
    rt_json_real(out, "seconds", problem->seconds);
    rt_json_int(out, "trials", problem->trials);
    rt_result_record result;
    if (rt_result_of_problem(db, problem->run, problem->position, &result))
        rt_render_result(out, "result", api, &result);
    else
        rt_json_raw(out, "result", NULL);
    rt_json_end_object(out);
}

static void render_progress(rt_json *out, const rt_run_record *run, const rt_live_progress *live)
{
    double fraction = live ? live->fraction : rt_run_fraction(run);
    double eta = live ? live->eta_seconds : run->remaining_seconds;
    rt_json_object(out, "progress");
    rt_json_int(out, "total", run->problems);
    rt_json_int(out, "done", run->finished);
    rt_json_int(out, "failed", run->failed);
    rt_json_int(out, "regressed", run->regressed);
    rt_json_real(out, "fraction", round(fraction * 1e4) / 1e4);
    rt_json_real(out, "eta_seconds", rt_run_is_active(run->state) ? ceil(eta * 10) / 10 : NAN);
    rt_json_string(out, "phase", live ? rt_phase_name(live->phase) : NULL);
    if (live) {
        rt_json_object(out, "current");
        rt_json_int(out, "index", live->position);
        rt_render_subject(out, &live->subject);
        rt_json_end_object(out);
    } else {
        rt_json_raw(out, "current", NULL);
    }
    rt_json_end_object(out);
}

void rt_render_run(rt_json *out, const char *key, const rt_api *api, rt_run_record *run)
{
    rt_live_progress live;
    bool is_live = rt_queue_overlay(api->queue, run, &live);
    rt_json_object(out, key);
    rt_json_int(out, "id", run->id);
    rt_json_string(out, "kind", run->kind);
    rt_json_string(out, "state", rt_run_states[run->state]);
    rt_json_string(out, "origin", run->origin);
    rt_json_string(out, "machine", run->machine);
    rt_json_optional_string(out, "suite", run->suite);
    rt_json_optional_string(out, "shard", run->shard);
    rt_render_options(out, "options", &run->options);
    rt_json_optional_string(out, "message", run->message);
    rt_json_string(out, "created_at", run->created_at);
    rt_json_optional_string(out, "started_at", run->started_at);
    rt_json_optional_string(out, "finished_at", run->finished_at);
    rt_json_int(out, "trials", run->trials);
    render_progress(out, run, is_live ? &live : NULL);
    rt_json_end_object(out);
}
