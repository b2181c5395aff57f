/* Times a pick against the default on fresh samples.
 *
 * The search's samples flatter the pick, which was chosen for them, so no reported figure uses
 * them. The number of pairs never depends on the times that they show, or the interval would not
 * hold. At least RT_MIN_SAMPLES are taken, even past the deadline. */
#ifndef RT_TUNE_CONFIRM_H
#define RT_TUNE_CONFIRM_H

#include "tune/contest.h"

typedef struct {
    size_t trial;
    rt_estimate time_ns, default_ns;
    rt_estimate speedup; /* NaN if the default failed */
    double read_ns;      /* of the fastest plain read */
    bool noisy;
} rt_figures;

/* Gives both trials their samples. Returns false if the stopwatch rejected the pick. */
bool rt_confirm(rt_contest *contest, size_t pick, double deadline, rt_figures *figures);

/* Confirms the pick and names the winner: the default, if that is admitted and the gain is not
 * significant. Returns false if every trial is rejected. */
bool rt_decide(rt_contest *contest, size_t pick, double deadline, rt_figures *figures);

#endif
