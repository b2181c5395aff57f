/* Private to src/server: takes one stored run through the tuner. */
#ifndef RT_SERVER_EXECUTE_H
#define RT_SERVER_EXECUTE_H

#include "server/service.h"
#include "store/runs.h"

typedef struct {
    rt_run_state state;
    char message[RT_MESSAGE_SIZE];
} rt_run_end;

/* Executes the pending problems, committing each as it ends. The caller stores the run's end. */
rt_run_end rt_execute_run(rt_api *api, int64_t run, atomic_bool *cancel);

/* The tuner's task for a stored problem. A bench task gets the config and the time to hold it
 * against from this machine's current result, unless it was given another config. */
bool rt_task_of(rt_api *api, rt_db *db, const rt_run_record *run, const rt_subject *subject,
                const rt_named_config *config, rt_task *task, rt_error *error);

rt_subject rt_subject_of(const rt_task *task);

#endif
