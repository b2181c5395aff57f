/* Races trials in interleaved rounds, and drops those that fall behind the leader.
 *
 * Two runners are compared only through rounds in which both ran undisturbed, so a slow spell of
 * the machine cancels out. Trials may enter at any round. */
#ifndef RT_TUNE_RACE_H
#define RT_TUNE_RACE_H

#include "tune/contest.h"

enum { RT_MAX_ROUNDS = 256 };

typedef enum { RT_RUNNER_WAITING, RT_RUNNER_RUNNING, RT_RUNNER_OUT } rt_runner_state;

typedef struct {
    rt_runner_state state;
    size_t rounds;                 /* that it ran in */
    size_t pairs;                  /* undisturbed rounds shared with the leader */
    double gap, gap_error;         /* the log of its time over the leader's; its standard error */
    float clean_ns[RT_MAX_ROUNDS]; /* by round; 0 if it was absent or disturbed */
    double fastest_ns;             /* disturbed or not */
} rt_runner;

typedef struct {
    rt_contest *contest;
    double start, deadline;
    rt_runner *runners; /* one for each trial */
    size_t *field;      /* the trials that are running */
    size_t field_size;
    size_t leader; /* RT_NO_TRIAL until one has been timed */
    size_t rounds;
} rt_race;

/* Returns false if memory ran out. */
bool rt_race_open(rt_race *race, rt_contest *contest, double deadline);

/* A runner that was out starts afresh. */
void rt_race_enter(rt_race *race, size_t trial);

/* Runs a few rounds and judges them. Returns false once the time or the rounds are used up. */
bool rt_race_advance(rt_race *race);

/* Whether more rounds would change nothing worth having. */
bool rt_race_is_settled(const rt_race *race);

/* Gives each runner its samples and verdict, and frees the race. Returns the pick: of those tied
 * with the leader, the one with the fewest threads, then the lowest error. It stays open, as do
 * runners that never ran. */
size_t rt_race_close(rt_race *race);

#endif
