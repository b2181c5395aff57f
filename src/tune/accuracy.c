#include "tune/accuracy.h"

#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* On easy data, no rounding explains a relative error this large. */
#define WRONG 0.005

/* What is known of one trial while the kinds of data go by. */
typedef struct {
    size_t proxy; /* the trial that is run for it: itself, or one with the same bits */
    rt_data_kind worst_kind;
    double fastest_ns;
} finding;

static bool is_wrong(const rt_examiner *examiner, rt_data_kind kind, double error)
{
    double epsilon = rt_dtypes[rt_result_dtype(&examiner->problem)].epsilon;
    bool easy =
        kind == RT_DATA_NORMAL || kind == RT_DATA_RAMP || rt_ops[examiner->problem.op].exact;
    return easy && error > fmax(fmax(examiner->tolerance, 64), WRONG / epsilon);
}

static void close_as_wrong(const rt_examiner *examiner, rt_trial *trial, const char *data,
                           double error)
{
    double epsilon = rt_dtypes[rt_result_dtype(&examiner->problem)].epsilon;
    if (isinf(error))
        rt_trial_close(trial, RT_VERDICT_FAILED, "wrong or missing answer on %s data", data);
    else
        rt_trial_close(trial, RT_VERDICT_FAILED, "wrong answer on %s data: off by %.3g%%", data,
                       100 * error * epsilon);
}

static void close_as_inaccurate(const rt_examiner *examiner, rt_trial *trial, const char *data)
{
    if (isinf(trial->error))
        rt_trial_close(trial, RT_VERDICT_INACCURATE,
                       "on %s data, an answer that no tolerance allows, such as a NaN or a "
                       "variance below 0",
                       data);
    else
        rt_trial_close(trial, RT_VERDICT_INACCURATE,
                       "error of %.4g epsilons on %s data; the tolerance is %g", trial->error, data,
                       examiner->tolerance);
}

static void choose_proxies(const rt_subject *subject, const rt_contest *contest, finding *findings)
{
    bool same_bits = !subject->plugin || subject->plugin->same_bits_on_any_threads;
    for (size_t i = 0; i < contest->count; i++) {
        const rt_named_config *config = &contest->trials[i].config;
        findings[i] = (finding){.proxy = i, .fastest_ns = INFINITY};
        /* Those of one chunk and variant stand together, but for the default. */
        const size_t earlier[] = {i > 0 ? findings[i - 1].proxy : i, contest->default_trial};
        for (size_t k = 0; same_bits && k < RT_COUNT(earlier); k++) {
            const rt_trial *other = &contest->trials[earlier[k]];
            if (rt_trial_is_open(other) && rt_same_row(&other->config, config))
                findings[i].proxy = earlier[k];
        }
    }
}

typedef struct {
    const rt_examiner *examiner;
    rt_operands operands;
    rt_reference reference;
    rt_data_kind kind;
} paper;

static void examine(const paper *test, rt_trial *trial, finding *found)
{
    double ns, error = rt_subject_check(test->examiner->subject, trial, &test->operands,
                                        &test->reference, &ns);
    found->fastest_ns = fmin(found->fastest_ns, ns);
    if (isnan(trial->error) || error > trial->error) {
        trial->error = error;
        found->worst_kind = test->kind;
    }
    if (is_wrong(test->examiner, test->kind, error))
        close_as_wrong(test->examiner, trial, rt_data_name(test->kind), error);
}

static void conclude(const rt_examiner *examiner, rt_trial *trial, const finding *found)
{
    double bound = rt_subject_bound(examiner->subject, &examiner->problem, &trial->config);
    if (trial->error > examiner->tolerance)
        close_as_inaccurate(examiner, trial, rt_data_name(found->worst_kind));
    else if (bound > examiner->tolerance)
        rt_trial_close(trial, RT_VERDICT_INACCURATE,
                       "its roundings could add up to %.4g epsilons, though the test data reached "
                       "only %.3g; the tolerance is %g",
                       bound, trial->error, examiner->tolerance);
}

static void share_findings(const rt_examiner *examiner, rt_contest *contest,
                           const finding *findings, double *expected_ns)
{
    double scale = (double)rt_shape_elements(&examiner->problem.shape) /
                   (double)rt_shape_elements(&examiner->probe.shape);
    for (size_t i = 0; i < contest->count; i++) {
        rt_trial *trial = &contest->trials[i];
        const rt_trial *proxy = &contest->trials[findings[i].proxy];
        expected_ns[i] = findings[findings[i].proxy].fastest_ns * scale * proxy->config.threads /
                         trial->config.threads;
        if (!rt_trial_is_open(trial))
            continue;
        trial->error = proxy->error;
        if (trial == proxy)
            conclude(examiner, trial, &findings[i]);
        else if (!rt_trial_is_open(proxy))
            rt_trial_close(trial, proxy->verdict, "%s", proxy->reason);
    }
}

bool rt_check_accuracy(const rt_examiner *examiner, rt_contest *contest, size_t required,
                       double seconds, double *expected_ns, rt_error *error)
{
    int64_t deadline = rt_now_ns() + (int64_t)(seconds * 1e9);
    paper test = {.examiner = examiner};
    finding *findings = calloc(contest->count, sizeof *findings);
    bool ok = findings ? rt_operands_create(&test.operands, &examiner->probe, 1, error)
                       : rt_fail(error, RT_ERROR_MEMORY, "out of memory");
    if (ok)
        choose_proxies(examiner->subject, contest, findings);
    for (; ok && test.kind < RT_DATA_COUNT; test.kind++) {
        /* Every kind costs the same, so each gets an even share of what is left. */
        int64_t until = rt_now_ns() + (deadline - rt_now_ns()) / (RT_DATA_COUNT - test.kind);
        rt_operands_fill(&test.operands, test.kind, examiner->seed, examiner->threads);
        ok = rt_reference_compute(&test.reference, &test.operands.call, examiner->threads) ||
             rt_fail(error, RT_ERROR_MEMORY, "out of memory for the reference");
        for (size_t i = 0; ok && i < contest->count; i++) {
            rt_trial *trial = &contest->trials[i];
            if (findings[i].proxy != i || !rt_trial_is_open(trial))
                continue;
            if (i < required || rt_now_ns() < until) {
                examine(&test, trial, &findings[i]);
            } else {
                trial->error = NAN;
                rt_trial_close(trial, RT_VERDICT_SKIPPED, "the budget had no room to check it");
            }
        }
        rt_reference_free(&test.reference);
    }
    if (ok)
        share_findings(examiner, contest, findings, expected_ns);
    rt_operands_destroy(&test.operands);
    free(findings);
    return ok;
}

bool rt_judge_at_full_size(const rt_examiner *examiner, rt_trial *trial, double error)
{
    bool was_rejected = rt_trial_is_rejected(trial);
    if (isnan(error))
        return false;
    trial->error = fmax(trial->error, error);
    if (is_wrong(examiner, RT_DATA_NORMAL, error))
        close_as_wrong(examiner, trial, "full-size normal", error);
    else if (error > examiner->tolerance && !was_rejected)
        close_as_inaccurate(examiner, trial, "full-size normal");
    else
        return true;
    return false;
}

/* Up to two digits, so that the figure works when typed. */
static double round_up(double value)
{
    double unit = pow(10, floor(log10(value)) - 1);
    return (floor(value / unit) + 1) * unit;
}

void rt_explain_rejection(const rt_examiner *examiner, const rt_contest *contest, rt_error *error)
{
    const rt_trial *best = NULL, *baseline = &contest->trials[contest->default_trial];
    double least = INFINITY;
    for (size_t i = 0; i < contest->count; i++) {
        const rt_trial *trial = &contest->trials[i];
        double needed = fmax(
            trial->error, rt_subject_bound(examiner->subject, &examiner->problem, &trial->config));
        if (trial->verdict == RT_VERDICT_INACCURATE && needed < least) {
            least = needed;
            best = trial;
        }
    }
    char name[RT_CONFIG_TEXT_SIZE];
    if (!best) {
        rt_error_set(error, RT_ERROR_CONFLICT, "no config can be used; the default, %s: %s",
                     rt_config_format(&baseline->config, name), baseline->reason);
        return;
    }
    rt_error_set(error, RT_ERROR_CONFLICT,
                 "no config is within the tolerance of %g epsilons: the smallest error%s is %.4g "
                 "(%.2g relative), with %s. To accept it, tune with --tolerance %.15g",
                 examiner->tolerance, least > best->error ? " that can be promised" : "", least,
                 least * rt_dtypes[rt_result_dtype(&examiner->problem)].epsilon,
                 rt_config_format(&best->config, name), round_up(least));
}
