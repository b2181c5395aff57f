/* Private to src/server: what the tuner found, as rows. */
#ifndef RT_SERVER_OUTCOME_H
#define RT_SERVER_OUTCOME_H

#include "store/runs.h"
#include "tune/tune.h"

/* Finishes the run's problem at that position, with its trials and result, on the run's machine. */
void rt_record_outcome(rt_db *db, const rt_run_record *run, int64_t position,
                       const rt_outcome *outcome);

#endif
