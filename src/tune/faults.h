/* What crashes and hangs in earlier workers mean for a task's trials. */
#ifndef RT_TUNE_FAULTS_H
#define RT_TUNE_FAULTS_H

#include "tune/tune.h"

enum { RT_MAX_FAULTS = 64 };

/* All zeros is none. */
typedef struct {
    struct {
        rt_named_config config;
        bool hung;
        char reason[RT_REASON_SIZE];
    } items[RT_MAX_FAULTS];
    size_t count;
} rt_faults;

/* Once there are too many, nothing more may be added or run. */
void rt_faults_add(rt_faults *faults, const rt_named_config *config, bool hung, const char *reason);
bool rt_faults_are_too_many(const rt_faults *faults);

/* Closes the trial if it must not be run. */
void rt_faults_apply(const rt_faults *faults, rt_trial *trial);

#endif
