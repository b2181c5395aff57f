/* GET /v1/best */
#include "runtime/problem.h"
#include "server/metrics.h"
#include "server/options.h"
#include "server/render.h"
#include "server/shelves.h"

#include <math.h>
#include <string.h>

typedef struct {
    const rt_known_machine *machine;
    rt_subject subject;
    rt_conditions conditions;
    rt_problem problem; /* op is RT_OP_COUNT for a plug-in */
    rt_resources resources;
    const rt_plugin *plugin;               /* if it is loaded */
    char other_build[RT_PLUGIN_HASH_SIZE]; /* of the plug-in, if the result is of another */
} question;

typedef struct {
    rt_choice choice;
    const rt_shelved *own, *foreign;
} answer;

static bool read_question(rt_exchange *x, question *q)
{
    const char *machine = rt_query_text(x, "machine");
    q->machine = rt_find_machine(x, "machine", machine ? machine : "local");
    if (!rt_query_op(x, q->subject.op, false))
        rt_refuse(x, RT_ERROR_INVALID, "op", "parameter 'op' is missing");
    if (!rt_query_dtype(x, &q->subject.dtype))
        for (size_t i = x->api->plugins.count; i-- > 0;)
            if (strcmp(x->api->plugins.items[i].name, q->subject.op) == 0)
                q->subject.dtype = x->api->plugins.items[i].dtype;
    if (!rt_query_shape(x, &q->subject.shape))
        rt_refuse(x, RT_ERROR_INVALID, "shape", "parameter 'shape' is missing");
    q->conditions = rt_plain_conditions();
    rt_query_conditions(x, q->machine, &q->conditions);
    if (rt_refused(x))
        return false;

    rt_error ignored;
    q->problem = (rt_problem){RT_OP_COUNT, q->subject.dtype, q->subject.shape};
    if (!rt_op_parse(q->subject.op, &q->problem.op, &ignored))
        q->plugin = rt_plugins_find(&x->api->plugins, q->subject.op, q->subject.dtype);
    q->resources = q->machine->resources;
    int cap = q->conditions.max_threads;
    if (cap) {
        q->resources.usable_cpus = cap;
        q->resources.usable_cores = (int)rt_min((size_t)cap, (size_t)q->resources.usable_cores);
    }
    return true;
}

/* A borrowed config is held only to the default tolerance. */
static bool may_borrow(const question *q)
{
    return q->problem.op != RT_OP_COUNT && q->conditions.tolerance >= RT_DEFAULT_TOLERANCE;
}

static answer consult(const rt_shelf *shelf, const question *q)
{
    answer found = {0};
    size_t count, fewest = SIZE_MAX;
    const rt_shelved *rows = rt_shelf_find(shelf, &q->subject.shape, &count);
    for (size_t i = 0; i < count; i++)
        if (rows[i].machine == q->machine)
            return (answer){{REDTUNE_SOURCE_TUNED, rows[i].config, NULL}, &rows[i], NULL};
    for (size_t i = 0; i < count; i++) {
        size_t differences =
            rt_validators_diff(&rows[i].machine->validators, &q->machine->validators, NULL);
        if (differences <= fewest) {
            fewest = differences;
            found.foreign = &rows[i];
        }
    }
    if (q->problem.op != RT_OP_COUNT)
        found.choice = rt_choose(may_borrow(q) ? rt_shelf_index(shelf, q->machine) : NULL,
                                 &q->problem, &q->resources);
    else if (q->plugin)
        found.choice.config = q->plugin->default_config;
    return found;
}

static double ratio(size_t a, size_t b)
{
    return (double)rt_max(a, b) / (double)rt_min(a, b);
}

/* Whether no shape with an extent further off than `reach` could be nearer than the one chosen. */
static bool is_settled(const answer *found, const rt_shape *shape, double reach)
{
    if (found->own || !found->choice.from)
        return found->own != NULL;
    const rt_shape *from = &found->choice.from->problem.shape;
    return ratio(from->outer, shape->outer) * ratio(from->length, shape->length) *
               ratio(from->inner, shape->inner) <
           reach;
}

static rt_shelf *load_within(rt_exchange *x, question *q, double reach)
{
    rt_shelf *shelf = rt_shelf_new(q->problem.op, q->subject.dtype);
    rt_result_record row;
    rt_cursor rows = rt_results_of_subject(x->db, &q->subject, &q->conditions, false);
    while (shelf && rt_results_next(&rows, &row)) {
        if (!rt_service_plugin_differs(x->api, &row))
            rt_shelf_add(shelf, x->api, x->db, &row);
        else if (strcmp(row.machine, q->machine->fingerprint) == 0)
            RT_SET_TEXT(q->other_build, row.plugin_hash);
    }
    if (reach > 1) {
        rows = rt_results_near(x->db, q->machine->fingerprint, &q->subject, &q->conditions, reach);
        while (shelf && rt_results_next(&rows, &row))
            rt_shelf_add(shelf, x->api, x->db, &row);
    }
    if (shelf && rt_shelf_seal(shelf))
        return shelf;
    rt_shelf_release(shelf);
    rt_refuse(x, RT_ERROR_MEMORY, NULL, "out of memory");
    return NULL;
}

/* Looks ever further from the shape, so that crowded neighbourhoods are not read whole. */
static rt_shelf *load_enough(rt_exchange *x, question *q)
{
    static const double reaches[] = {1, 1.001, 1.02, 1.2, RT_NEAR_RATIO};
    for (size_t i = 0; rt_reading(x); i++) {
        rt_shelf *shelf = load_within(x, q, reaches[i]);
        if (!shelf || !may_borrow(q) || i + 1 == RT_COUNT(reaches))
            return shelf;
        answer found = consult(shelf, q);
        if (is_settled(&found, &q->subject.shape, reaches[i]))
            return shelf;
        rt_shelf_release(shelf);
    }
    return NULL;
}

static void explain(const question *q, const answer *found, rt_error *reason)
{
    static const char *const openings[] = {
        [REDTUNE_SOURCE_DEFAULT] = "no result for this problem or a near one",
        [REDTUNE_SOURCE_NEAREST] = "borrowed from the nearest tuned shape",
        [REDTUNE_SOURCE_TUNED] = "tuned for this problem",
    };
    RT_SET_TEXT(reason->message, openings[found->choice.source]);
    rt_error mismatch;
    if (q->other_build[0])
        rt_error_append(reason,
                        "; a result is kept but not used: the plug-in's hash is %s in the "
                        "results and %s here",
                        q->other_build, q->plugin->hash);
    else if (found->foreign && !rt_validators_match(&found->foreign->machine->validators,
                                                    &q->machine->validators, &mismatch))
        rt_error_append(reason, "; a result is kept but not used: %s", mismatch.message);
    rt_config config;
    if (found->own && q->problem.op != RT_OP_COUNT &&
        rt_config_resolve(&found->own->config, &q->problem, q->resources.isa, &config) &&
        rt_rounding_bound(&q->problem, &config) > q->conditions.tolerance)
        rt_error_append(reason,
                        "; it came from a file, and its chunk may err by %g epsilons, which is "
                        "over the tolerance: tune it again",
                        rt_rounding_bound(&q->problem, &config));
    if (!found->own && q->conditions.tolerance < RT_DEFAULT_TOLERANCE)
        rt_error_append(reason, "; the default config is held only to a tolerance of %g",
                        RT_DEFAULT_TOLERANCE);
}

static void render_evidence(rt_json *out, const rt_shelved *result)
{
    rt_json_int(out, "result", result->id);
    rt_json_real(out, "time_ns", result->time_ns);
    rt_json_real(out, "speedup", result->speedup);
    rt_json_real(out, "speedup_low", result->speedup_low);
    rt_json_real(out, "speedup_high", result->speedup_high);
    rt_json_real(out, "error", result->error);
    rt_json_real(out, "gbps", result->gbps);
    rt_json_real(out, "share", result->share);
    rt_json_bool(out, "noisy", result->noisy);
    rt_json_string(out, "created_at", result->created_at);
}

static void render_answer(rt_json *out, const question *q, const answer *found, const char *reason)
{
    const rt_tuned *lender = found->choice.from;
    rt_json_object(out, NULL);
    rt_json_string(out, "source", rt_source_name(found->choice.source));
    rt_json_string(out, "reason", reason);
    rt_json_string(out, "machine", q->machine->fingerprint);
    rt_render_subject(out, &q->subject);
    rt_render_config(out, "config", &found->choice.config);
    rt_render_shape(out, "nearest_shape", lender ? &lender->problem.shape : NULL);
    if (found->foreign) {
        rt_json_object(out, "mismatch");
        rt_json_string(out, "machine", found->foreign->machine->fingerprint);
        rt_render_differences(out, &found->foreign->machine->validators, &q->machine->validators);
        rt_json_end_object(out);
    } else {
        rt_json_raw(out, "mismatch", NULL);
    }
    if (found->own)
        render_evidence(out, found->own);
    rt_json_end_object(out);
}

void rt_get_best(rt_exchange *x)
{
    question q = {0};
    if (!read_question(x, &q))
        return;
    rt_conditions plain = rt_plain_conditions();
    rt_shelf *shelf = NULL;
    if (q.problem.op != RT_OP_COUNT && rt_conditions_equal(&q.conditions, &plain))
        shelf = rt_shelves_take(x->api->shelves, q.problem.op, q.problem.dtype);
    if (!shelf && !(shelf = load_enough(x, &q)))
        return;
    answer found = consult(shelf, &q);
    rt_error reason;
    explain(&q, &found, &reason);
    if (found.choice.config.chunk) {
        render_answer(&x->out, &q, &found, reason.message);
        rt_metrics_count_best(x->api->metrics, found.choice.source);
    } else {
        rt_refuse(x, RT_ERROR_NOT_FOUND, NULL,
                  "the plug-in %s is not loaded for %s, so its default is unknown, and there is %s",
                  q.subject.op, rt_dtypes[q.subject.dtype].name, reason.message);
    }
    rt_shelf_release(shelf);
}
