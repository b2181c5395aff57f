/* Puts a team of threads in the state that a long-running program's reaches by itself. */
#ifndef RT_TUNE_TEAM_H
#define RT_TUNE_TEAM_H

/* Starts or wakes the team, and moves any two threads that share a CPU apart. None stays pinned.
 *
 * A scheduler may start a thread on its creator's CPU and leave it there for many ticks, during
 * which each waits out the other's spinning and a call of microseconds takes milliseconds. */
void rt_team_spread(int threads);

#endif
