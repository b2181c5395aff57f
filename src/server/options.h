/* Private to src/server: a run's options between their three forms: JSON, stored, and the tuner's.
 */
#ifndef RT_SERVER_OPTIONS_H
#define RT_SERVER_OPTIONS_H

#include "server/json/read.h"
#include "store/results.h"
#include "store/runs.h"
#include "tune/tune.h"

/* Those of a plain run, query or export. */
rt_conditions rt_plain_conditions(void);

/* object has passed its schema. What it lacks takes the default. */
rt_tune_options rt_options_from_json(const cJSON *object);

/* Likewise. NULL gives all zeros. */
rt_named_config rt_config_from_json(const cJSON *object);

rt_run_options rt_options_to_stored(const rt_tune_options *options);
rt_tune_options rt_options_from_stored(const rt_run_options *stored);

/* Reads the next number of a stored JSON array, and moves past it. */
bool rt_next_number(const char **at, double *number);

/* The value of a results file's CONDITIONS row, such as tolerance100_cold_threads4. */
const char *rt_conditions_format(const rt_conditions *conditions, char text[RT_CONDITIONS_SIZE]);
bool rt_conditions_parse(const char *text, rt_conditions *conditions, rt_error *error);

#endif
