#ifndef RT_STORE_TRIALS_H
#define RT_STORE_TRIALS_H

#include "store/records.h"

/* When read, its texts last until the cursor moves. */
typedef struct {
    rt_named_config config;
    bool is_default;
    const char *verdict, *reason;
    double error, time_ns;
    const char *samples_ns; /* a JSON array */
} rt_trial_record;

/* problem is the id of a row of problems. */
void rt_trial_add(rt_db *db, int64_t problem, const rt_trial_record *trial);
rt_cursor rt_trials_list(rt_db *db, int64_t problem, rt_page page);
bool rt_trials_next(rt_cursor *rows, rt_trial_record *trial);

int64_t rt_trials_count(rt_db *db);

typedef struct {
    const char *until; /* of the runs that had ended by then */
    bool keep_current; /* but not behind a current result */
    bool dry_run;
    /* The position, and the tally. All 0 at first. */
    int64_t last_run, last_position;
    int64_t trials, runs;
} rt_pruning;

/* Drops a batch of trials, so that other writers get their turn. False when none are left. */
bool rt_trials_prune(rt_db *db, rt_pruning *pruning);

#endif
