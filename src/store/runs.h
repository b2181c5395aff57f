/* Runs and their problems. The runs table is also the daemon's queue. */
#ifndef RT_STORE_RUNS_H
#define RT_STORE_RUNS_H

#include "runtime/validators.h"
#include "store/records.h"

enum { RT_UID_SIZE = 33, RT_SHARD_SIZE = 32, RT_LIST_TEXT_SIZE = 640 };

typedef enum {
    RT_RUN_QUEUED,
    RT_RUN_RUNNING,
    RT_RUN_DONE,
    RT_RUN_FAILED,
    RT_RUN_CANCELLED,
    RT_RUN_STATE_COUNT
} rt_run_state;

/* "queued" and so on, ending in NULL. */
extern const char *const rt_run_states[RT_RUN_STATE_COUNT + 1];

static inline bool rt_run_is_active(rt_run_state state)
{
    return state <= RT_RUN_RUNNING;
}

typedef struct {
    rt_conditions conditions;
    double budget_seconds;
    char chunks[RT_LIST_TEXT_SIZE], threads[RT_LIST_TEXT_SIZE]; /* JSON arrays */
    int64_t seed;
    bool exhaustive;
} rt_run_options;

typedef struct {
    int64_t id;
    char uid[RT_UID_SIZE];
    char kind[RT_WORD_SIZE];   /* tune or bench */
    char origin[RT_WORD_SIZE]; /* daemon, command or push */
    rt_run_state state;
    char machine[RT_FINGERPRINT_SIZE], suite[RT_NAME_SIZE], shard[RT_SHARD_SIZE];
    rt_run_options options;
    char message[RT_MESSAGE_SIZE];
    char created_at[RT_TIME_SIZE], started_at[RT_TIME_SIZE], finished_at[RT_TIME_SIZE];
    /* Sums over its problems, which the store keeps. */
    int64_t problems, finished, failed, regressed, trials;
    double expected_seconds, remaining_seconds;
} rt_run_record;

/* Returns its id. A run with no uid gets a new one. A command's run belongs to this process: if the
 * store closes or the process dies before it has ended, it is abandoned. */
int64_t rt_run_add(rt_db *db, const rt_run_record *run);

bool rt_run_get(rt_db *db, int64_t id, rt_run_record *run);

/* 0 if there is none. */
int64_t rt_run_by_uid(rt_db *db, const char *uid);

typedef struct {
    unsigned states;    /* a bit for each; 0 for all */
    const char *kind;   /* may be NULL */
    const char *origin; /* may be NULL */
} rt_run_filter;

/* Newest first. */
int64_t rt_runs_count(rt_db *db, const rt_run_filter *filter);
rt_cursor rt_runs_list(rt_db *db, const rt_run_filter *filter, rt_page page);
bool rt_runs_next(rt_cursor *rows, rt_run_record *run);

/* The oldest active run that is this store's to execute; 0 if there is none. A daemon's are those
 * of origin daemon, and a command's those that it added. */
int64_t rt_runs_first_own(rt_db *db);

/* Changes an active run only, and says whether it did. machine and message may be NULL. */
bool rt_run_set_state(rt_db *db, int64_t id, rt_run_state state, const char *machine,
                      const char *message);

/* Finds abandoned runs, and marks them as failed. */
bool rt_runs_any_abandoned(rt_db *db);
void rt_runs_reap(rt_db *db);

/* Puts what a dead daemon was running back in the queue. */
void rt_runs_requeue(rt_db *db);

typedef struct {
    int64_t id, run, position;
    rt_subject subject;
    rt_named_config config; /* what a bench run was asked to time */
    double expected_seconds;
    char state[RT_WORD_SIZE]; /* pending, done or failed */
    char machine[RT_FINGERPRINT_SIZE], message[RT_MESSAGE_SIZE];
    double seconds;
    int64_t trials;
    char finished_at[RT_TIME_SIZE];
} rt_problem_record;

/* Adds it as pending, and sets its id. False if its run has a problem at that position. */
bool rt_problem_add(rt_db *db, rt_problem_record *problem);

/* Stores state and the fields after it. */
void rt_problem_finish(rt_db *db, const rt_problem_record *problem, bool regressed);

bool rt_problem_get(rt_db *db, int64_t run, int64_t position, rt_problem_record *problem);

/* A run's problems from a position on, in order. */
rt_cursor rt_problems_list(rt_db *db, int64_t run, int64_t from, rt_page page);
bool rt_problems_next(rt_cursor *rows, rt_problem_record *problem);

/* The problems with trials that follow `after` (all zeros at first), by run and position. */
rt_cursor rt_problems_tried(rt_db *db, const rt_selection *selection,
                            const rt_problem_record *after);

/* Scans the table. */
bool rt_problems_have_op(rt_db *db, const char *op);

#endif
