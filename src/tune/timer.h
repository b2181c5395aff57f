/* The real stopwatch: warmed-up batches of calls, watched for lost CPU time. */
#ifndef RT_TUNE_TIMER_H
#define RT_TUNE_TIMER_H

#include "tune/accuracy.h"

typedef struct {
    rt_subject *subject;
    rt_contest *contest;
    rt_operands operands;
    const rt_examiner *examiner; /* if set, each trial's answer is checked before it is timed */
    rt_reference reference;
    struct rt_lane *lanes; /* one for each trial and each plain read */
    int threads;           /* of the last batch */
    double batch_ns;
} rt_timer;

/* Makes the input and becomes the contest's stopwatch, so it must not move. The contest's
 * read_threads fill the input. expected_ns, a guess for each trial, may be NULL. */
bool rt_timer_open(rt_timer *timer, rt_subject *subject, rt_contest *contest,
                   const rt_problem *problem, size_t copies, const double *expected_ns,
                   rt_error *error);

/* Forgets what earlier samples have shown. */
void rt_timer_reset(rt_timer *timer, const double *expected_ns);

bool rt_timer_check_answers(rt_timer *timer, const rt_examiner *examiner, rt_error *error);

/* Also takes one that is all zeros, or that failed to open. */
/* Fits the batches to a race that has only so long. */
void rt_timer_pace(rt_timer *timer, double seconds);

void rt_timer_close(rt_timer *timer);

#endif
