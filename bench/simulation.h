/* A made-up machine with a clock of its own, on which the tuner's search can be run thousands of
 * times against known true times.
 *
 * Its noise is seeded: jitter on every batch, a speed that drifts, and delays with a Pareto tail of
 * which only some are noticed. A hog adds bursts that slow a config more the more threads it has.
 */
#ifndef RT_BENCH_SIMULATION_H
#define RT_BENCH_SIMULATION_H

#include "tune/contest.h"

enum { SIMULATED_CORES = 128, MOST_SIMULATED = 512 };

typedef struct {
    rt_contest contest;
    rt_trial trials[MOST_SIMULATED];
    double true_ns[MOST_SIMULATED];

    bool has_hog, hog_is_running;
    uint64_t random;
    double clock, drift, hog_switch; /* in seconds, but for the drift, which is a logarithm */
    int threads;
} simulation;

/* One with no trials yet. It must not move. */
void simulation_start(simulation *machine, uint64_t seed, bool has_hog);

/* The first trial is the default. */
void simulation_add(simulation *machine, rt_named_config config, double true_ns);

/* Adds 3 variants x 8 chunks x 14 thread counts of a random problem on two sockets of 64 cores. */
void simulation_add_large_space(simulation *machine);

/* Advances the clock by that many calls, after any change of team, and returns their mean. */
rt_sample simulation_run(simulation *machine, size_t trial, size_t calls);

/* How much slower the trial truly is than the best, as a share. */
double simulation_regret(const simulation *machine, size_t trial);

#endif
