#include "tune/subject.h"

#include "base/clock.h"
#include "machine/isa.h"
#include "tune/contest.h"

#include <math.h>

/* A plug-in hangs if it takes longer than this, and than a read at 10 MB/s. A built-in can only be
 * starved, so it gets far longer. */
static double patience(const rt_subject *subject, const rt_problem *problem)
{
    return (subject->plugin ? 2 : 120) + (double)rt_input_bytes(problem) * 1e-7;
}

static rt_config resolve(const rt_named_config *named)
{
    return (rt_config){named->chunk, named->threads, rt_variant_find(named->variant)};
}

static const char *call_plugin(const redtune_plugin *plugin, const rt_call *call,
                               const rt_named_config *named)
{
    const rt_shape *shape = &call->problem.shape;
    redtune_plugin_call operands = {
        .x = {call->data, call->problem.dtype, shape->outer, shape->length, shape->inner},
        .out = call->out,
        .mean = call->mean,
        .correction = call->correction,
        .eps = call->eps};
    return plugin->run(&operands, &(redtune_config){named->chunk, named->threads, named->variant});
}

double rt_subject_run(rt_subject *subject, rt_trial *trial, const rt_operands *operands,
                      size_t calls)
{
    rt_call call = operands->call;
    rt_config config = resolve(&trial->config);
    const char *refusal = NULL;
    rt_status_enter(subject->status, &trial->config, patience(subject, &call.problem));
    int64_t start = rt_now_ns();
    for (size_t i = 0; i < calls && !refusal; i++) {
        if (operands->copies > 1)
            rt_operands_rotate(operands, subject->turn++, &call);
        if (subject->plugin)
            refusal = call_plugin(subject->plugin, &call, &trial->config);
        else if (!rt_reduce(&call, &config))
            refusal = "out of memory";
    }
    double ns = (double)(rt_now_ns() - start);
    if (refusal)
        rt_trial_close(trial, RT_VERDICT_FAILED, "refused: %s", refusal);
    rt_status_leave(subject->status);
    return refusal ? NAN : ns;
}

double rt_subject_read(rt_subject *subject, int threads, const rt_operands *operands, size_t calls)
{
    rt_call call = operands->call;
    size_t bytes = rt_input_bytes(&call.problem);
    rt_isa isa = rt_machine_isa();
    size_t passes = subject->keeps_team ? calls : 1;
    int64_t start = rt_now_ns();
    for (size_t i = 0; i < calls; i += passes) {
        if (operands->copies > 1)
            rt_operands_rotate(operands, subject->turn++, &call);
        rt_plain_read(call.data, bytes, passes, threads, isa);
    }
    return (double)(rt_now_ns() - start);
}

double rt_subject_check(rt_subject *subject, rt_trial *trial, const rt_operands *operands,
                        const rt_reference *reference, double *ns)
{
    rt_operands first = *operands;
    first.copies = 1;
    rt_operands_spoil_outputs(&first);
    *ns = rt_subject_run(subject, trial, &first, 1);
    return isnan(*ns) ? NAN : rt_reference_error(reference, first.call.out, first.call.mean);
}

double rt_subject_bound(const rt_subject *subject, const rt_problem *problem,
                        const rt_named_config *config)
{
    if (subject->plugin)
        return 0;
    rt_config resolved = resolve(config);
    return rt_rounding_bound(problem, &resolved);
}
