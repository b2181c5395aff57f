/* POST /v1/bundle. The schema has checked the body's form; this checks the names that later reach
 * files and pages, and that the parts agree. */
#include "runtime/problem.h"
#include "server/options.h"
#include "server/routes.h"
#include "server/routes/intake.h"
#include "store/machines.h"
#include "store/trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add_machine(rt_intake *intake, rt_db *db, const cJSON *machine, rt_error *error)
{
    rt_validators validators = {0};
    RT_EACH (row, rt_member(machine, "validators"))
        if (!rt_validators_add(&validators, row->string, row->valuestring, error))
            return false;
    if (validators.count == 0)
        return rt_fail(error, RT_ERROR_INVALID, "it has no validators");
    char *hardware = cJSON_PrintUnformatted(rt_member(machine, "hardware"));
    const char *fingerprint = rt_intake_machine(intake, db, &validators, hardware, error);
    cJSON_free(hardware);
    if (!fingerprint)
        return false;
    RT_EACH (row, rt_member(machine, "bandwidth")) {
        rt_bandwidth_record record = {.threads = (int)rt_member_int(row, "threads", 0),
                                      .bytes = rt_member_int(row, "bytes", 0),
                                      .gbps = rt_member_real(row, "gbps", 0)};
        RT_SET_TEXT(record.level, rt_member_string(row, "level", ""));
        rt_bandwidth_add(db, fingerprint, &record);
    }
    return true;
}

static bool check_name(const char *what, const char *name, rt_error *error)
{
    return rt_name_is_valid(name) || rt_fail(error, RT_ERROR_INVALID, "bad %s '%s'", what, name);
}

static bool check_result(const rt_intake *intake, const rt_result_record *result, rt_error *error)
{
    size_t known = 0;
    while (known < intake->machine_count &&
           strcmp(intake->fingerprints[known], result->machine) != 0)
        known++;
    if (known == intake->machine_count)
        return rt_fail(error, RT_ERROR_INVALID,
                       "no validators in the bundle have the fingerprint %s", result->machine);
    rt_op op;
    const char *hash = result->plugin_hash;
    if (rt_op_parse(result->subject.op, &op, error) == (hash[0] != '\0') ||
        hash[strspn(hash, "0123456789abcdefghijklmnopqrstuvwxyz")])
        return rt_fail(error, RT_ERROR_INVALID,
                       "'%s' must be a built-in op, or have a plugin_hash of letters and digits",
                       result->subject.op);
    return check_name("op", result->subject.op, error) &&
           check_name("variant", result->config.variant, error) &&
           (!result->default_config.chunk ||
            check_name("variant", result->default_config.variant, error));
}

static bool read_result(const cJSON *object, rt_result_record *result, rt_error *error)
{
    rt_tune_options options = rt_options_from_json(object);
    *result = (rt_result_record){
        .position = rt_member_int(object, "problem", 0),
        .conditions = rt_options_to_stored(&options).conditions,
        .config = rt_config_from_json(rt_member(object, "config")),
        .default_config = rt_config_from_json(rt_member(object, "default_config")),
        .noisy = rt_member_flag(object, "noisy"),
        .regressed = rt_member_flag(object, "regressed"),
    };
#define READ_TEXT(name) RT_SET_TEXT(result->name, rt_member_string(object, #name, ""))
    READ_TEXT(kind);
    READ_TEXT(machine);
    READ_TEXT(plugin_hash);
    READ_TEXT(level);
    READ_TEXT(created_at);
#define READ_FIGURE(name) result->name = rt_member_real(object, #name, NAN);
    RT_FIGURES(READ_FIGURE)
    RT_SET_TEXT(result->subject.op, rt_member_string(object, "op", ""));
    return rt_dtype_parse(rt_member_string(object, "dtype", ""), &result->subject.dtype, error) &&
           rt_shape_parse(rt_member_string(object, "shape", ""), &result->subject.shape, error);
}

static bool find_or_add_run(rt_db *db, const cJSON *object, rt_result_record *result,
                            rt_error *error)
{
    const char *uid = rt_member_string(object, "uid", "");
    result->run = rt_run_by_uid(db, uid);
    if (result->run)
        return true;
    rt_tune_options options = rt_options_from_json(rt_member(object, "options"));
    rt_run_record run = {
        .origin = "push", .state = RT_RUN_DONE, .options = rt_options_to_stored(&options)};
    if (!rt_conditions_equal(&run.options.conditions, &result->conditions))
        return rt_fail(error, RT_ERROR_INVALID, "its conditions differ from its run's");
    RT_SET_TEXT(run.uid, uid);
    RT_SET_TEXT(run.kind, result->kind);
    RT_SET_TEXT(run.machine, result->machine);
    RT_SET_TEXT(run.suite, rt_member_string(object, "suite", ""));
    RT_SET_TEXT(run.shard, rt_member_string(object, "shard", ""));
    RT_SET_TEXT(run.created_at, rt_member_string(object, "created_at", ""));
    RT_SET_TEXT(run.started_at, run.created_at);
    RT_SET_TEXT(run.finished_at, result->created_at);
    result->run = rt_run_add(db, &run);
    return true;
}

static bool add_trial(rt_db *db, int64_t problem, const cJSON *object, rt_error *error)
{
    rt_json samples = {0};
    rt_json_array(&samples, NULL);
    RT_EACH (sample, rt_member(object, "samples_ns"))
        rt_json_real(&samples, NULL, sample->valuedouble);
    rt_json_end_array(&samples);
    rt_trial_record trial = {.config = rt_config_from_json(rt_member(object, "config")),
                             .is_default = rt_member_flag(object, "is_default"),
                             .verdict = rt_member_string(object, "verdict", ""),
                             .reason = rt_member_string(object, "reason", ""),
                             .error = rt_member_real(object, "error", NAN),
                             .time_ns = rt_member_real(object, "time_ns", NAN),
                             .samples_ns = samples.text.data};
    bool ok = check_name("variant", trial.config.variant, error) &&
              (!samples.text.failed || rt_fail(error, RT_ERROR_MEMORY, "out of memory"));
    if (ok)
        rt_trial_add(db, problem, &trial);
    free(samples.text.data);
    return ok;
}

/* Adds the problem with its trials, unless it is there already. */
static bool add_evidence(rt_intake *intake, rt_db *db, const cJSON *entry,
                         const rt_result_record *result, bool *is_new, rt_error *error)
{
    rt_problem_record problem = {.run = result->run,
                                 .position = result->position,
                                 .subject = result->subject,
                                 .state = "done",
                                 .seconds = rt_member_real(entry, "seconds", NAN)};
    *is_new = rt_problem_add(db, &problem);
    if (!*is_new)
        return true;
    RT_EACH (trial, rt_member(entry, "trials")) {
        if (!add_trial(db, problem.id, trial, error))
            return false;
        problem.trials++;
    }
    RT_SET_TEXT(problem.machine, result->machine);
    RT_SET_TEXT(problem.message, rt_member_string(entry, "message", ""));
    RT_SET_TEXT(problem.finished_at, result->created_at);
    rt_problem_finish(db, &problem, result->regressed);
    intake->trials += problem.trials;
    return true;
}

static bool add_entry(rt_intake *intake, rt_db *db, const cJSON *entry, rt_error *error)
{
    rt_result_record result;
    if (!read_result(rt_member(entry, "result"), &result, error) ||
        !check_result(intake, &result, error))
        return false;
    const cJSON *run = rt_member(entry, "run");
    if ((strcmp(result.kind, "import") == 0) != !run)
        return rt_fail(error, RT_ERROR_INVALID, "a result has a run unless it was imported");
    bool is_new = true;
    if (run && (!find_or_add_run(db, run, &result, error) ||
                !add_evidence(intake, db, entry, &result, &is_new, error)))
        return false;
    intake->effects[RT_RESULT_UNCHANGED] += !is_new;
    return !is_new || rt_intake_result(intake, db, &result, error);
}

static bool add_each(rt_exchange *x, rt_intake *intake, const char *key,
                     bool (*add)(rt_intake *, rt_db *, const cJSON *, rt_error *))
{
    size_t index = 0;
    RT_EACH (item, rt_member(x->body, key)) {
        rt_error error;
        if (!add(intake, x->db, item, &error)) {
            char field[RT_FIELD_SIZE];
            snprintf(field, sizeof field, "%s[%zu]", key, index);
            return rt_refuse(x, error.kind, field, "%s: %s", field, error.message);
        }
        index++;
    }
    return true;
}

void rt_post_bundle(rt_exchange *x)
{
    rt_intake intake = {0};
    if (rt_writing(x) && add_each(x, &intake, "machines", add_machine) &&
        add_each(x, &intake, "entries", add_entry))
        rt_intake_conclude(&intake, x);
}
