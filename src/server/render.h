/* Private to src/server: records as JSON, in the shapes that openapi.json names. A function with a
 * key adds one value; one without adds members to the object that is open. */
#ifndef RT_SERVER_RENDER_H
#define RT_SERVER_RENDER_H

#include "server/json/write.h"
#include "server/service.h"
#include "store/runs.h"
#include "store/trials.h"

void rt_render_page(rt_json *out, rt_page page, int64_t total);
void rt_render_subject(rt_json *out, const rt_subject *subject);
void rt_render_shape(rt_json *out, const char *key, const rt_shape *shape);
void rt_render_config(rt_json *out, const char *key, const rt_named_config *config);
void rt_render_options(rt_json *out, const char *key, const rt_run_options *options);

void rt_render_result(rt_json *out, const char *key, const rt_api *api,
                      const rt_result_record *result);
void rt_render_trial(rt_json *out, const char *key, const rt_problem_record *problem,
                     const rt_trial_record *trial);
/* With its result. */
void rt_render_problem(rt_json *out, const char *key, const rt_api *api, rt_db *db,
                       const rt_problem_record *problem);
/* With what the queue knows beyond the record, which it updates to match. */
void rt_render_run(rt_json *out, const char *key, const rt_api *api, rt_run_record *run);

void rt_render_hardware(rt_json *out, const rt_machine *machine);
void rt_render_validators(rt_json *out, const rt_validators *validators);
void rt_render_differences(rt_json *out, const rt_validators *stored, const rt_validators *current);
void rt_render_bandwidth(rt_json *out, rt_db *db, const char *machine);
/* fingerprint, local, and its differences from this machine. */
void rt_render_standing(rt_json *out, const rt_api *api, const char *fingerprint,
                        const rt_validators *validators);
/* hardware and bandwidth. */
void rt_render_machine_facts(rt_json *out, const rt_api *api, rt_db *db,
                             const rt_known_machine *machine);

#endif
