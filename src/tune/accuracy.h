/* Admits only the configs whose answers are within the tolerance. */
#ifndef RT_TUNE_ACCURACY_H
#define RT_TUNE_ACCURACY_H

#include "tune/contest.h"
#include "tune/subject.h"

typedef struct {
    rt_subject *subject;
    rt_problem problem;
    rt_problem probe; /* what the hard data is run on */
    double tolerance;
    uint64_t seed;
    int threads; /* for making data and references */
} rt_examiner;

/* Runs each open trial on every kind of hard data, sets its error, and closes it if that or its
 * rounding bound is over the tolerance. The first `required` trials are always checked; of the
 * rest, the last are skipped if time runs short. expected_ns gets a rough time for each. */
bool rt_check_accuracy(const rt_examiner *examiner, rt_contest *contest, size_t required,
                       double seconds, double *expected_ns, rt_error *error);

/* Adds an error found on the whole problem's normal data. Returns false if that rejects it. */
bool rt_judge_at_full_size(const rt_examiner *examiner, rt_trial *trial, double error);

/* Says why no trial was admitted, and what tolerance would admit one. */
void rt_explain_rejection(const rt_examiner *examiner, const rt_contest *contest, rt_error *error);

#endif
