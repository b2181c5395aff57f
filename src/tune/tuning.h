/* One task from start to end, inside the worker. */
#ifndef RT_TUNE_TUNING_H
#define RT_TUNE_TUNING_H

#include "tune/subject.h"

/* Fills in the reply, and returns its trials, which the caller frees. */
rt_trial *rt_run_task(const rt_request *request, rt_subject *subject, rt_reply *reply);

#endif
