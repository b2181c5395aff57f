#include "server/routes/intake.h"

#include "server/render.h"
#include "server/shelves.h"
#include "store/machines.h"

#include <string.h>

const char *rt_intake_machine(rt_intake *intake, rt_db *db, const rt_validators *validators,
                              const char *hardware, rt_error *error)
{
    char fingerprint[RT_FINGERPRINT_SIZE];
    rt_machine_add(db, validators, hardware, fingerprint);
    for (size_t i = 0; i < intake->machine_count; i++)
        if (strcmp(intake->fingerprints[i], fingerprint) == 0)
            return intake->fingerprints[i];
    if (intake->machine_count == RT_MAX_INTAKE_MACHINES) {
        rt_error_set(error, RT_ERROR_TOO_LARGE, "past the limit of %d machines in one import",
                     RT_MAX_INTAKE_MACHINES);
        return NULL;
    }
    return memcpy(intake->fingerprints[intake->machine_count++], fingerprint, sizeof fingerprint);
}

bool rt_intake_result(rt_intake *intake, rt_db *db, rt_result_record *result, rt_error *error)
{
    if (!(result->time_ns >= 1e-6 && result->time_ns <= 1e18))
        return rt_fail(error, RT_ERROR_INVALID, "no call takes %g ns", result->time_ns);
    intake->effects[rt_result_add(db, result, false)]++;
    /* The transaction's own error takes this one's place. */
    return rt_db_ok(db) || rt_fail(error, RT_ERROR_IO, "the database failed");
}

void rt_intake_conclude(const rt_intake *intake, rt_exchange *x)
{
    static const char *const names[RT_RESULT_EFFECT_COUNT] = {
        [RT_RESULT_ADDED] = "added",
        [RT_RESULT_REPLACED] = "replaced",
        [RT_RESULT_HISTORY] = "kept_as_history",
        [RT_RESULT_UNCHANGED] = "unchanged",
    };
    rt_json *out = &x->out;
    int64_t results = 0;
    for (int i = 0; i < RT_RESULT_EFFECT_COUNT; i++)
        results += intake->effects[i];
    rt_json_object(out, NULL);
    rt_json_int(out, "results", results);
    for (int i = 0; i < RT_RESULT_EFFECT_COUNT; i++)
        rt_json_int(out, names[i], intake->effects[i]);
    rt_json_int(out, "trials", intake->trials);
    rt_json_array(out, "machines");
    /* Not rt_service_machine, which would remember them even if the commit fails. */
    for (size_t i = 0; i < intake->machine_count; i++) {
        rt_validators validators;
        rt_machine_get(x->db, intake->fingerprints[i], &validators);
        rt_json_object(out, NULL);
        rt_render_standing(out, x->api, intake->fingerprints[i], &validators);
        rt_json_end_object(out);
    }
    rt_json_end_array(out);
    rt_json_end_object(out);
    rt_conclude(x);
    rt_shelves_recheck(x->api->shelves);
}
