/* Decides which trials enter the race, and when: coarse steps first, then finer ones around
 * whichever leads. */
#ifndef RT_TUNE_SEARCH_H
#define RT_TUNE_SEARCH_H

#include "tune/contest.h"

/* Searches the open trials, which are grouped by variant, and closes all but the pick. That is
 * RT_NO_TRIAL if all were rejected. It ends when the pick is clear, or in time for a confirmation
 * before the deadline. Returns false if memory ran out. */
bool rt_search(rt_contest *contest, bool exhaustive, double deadline, size_t *pick);

#endif
