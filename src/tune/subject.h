/* The kernel under test, built in or plugged in, behind one call. */
#ifndef RT_TUNE_SUBJECT_H
#define RT_TUNE_SUBJECT_H

#include "tune/operands.h"
#include "tune/protocol.h"
#include "tune/reference.h"

#include <redtune_plugin.h>

typedef struct {
    const redtune_plugin *plugin; /* NULL for a built-in */
    bool has_own_threads;         /* a plug-in that does not use this program's OpenMP */
    bool keeps_team; /* through a batch of plain reads, whose time then leaves out starting it */
    rt_status *status;
    size_t turn; /* through the operands' copies */
} rt_subject;

/* Runs the trial's config `calls` times and returns the nanoseconds that took. If the kernel
 * refuses, the trial fails and the result is NaN. */
double rt_subject_run(rt_subject *subject, rt_trial *trial, const rt_operands *operands,
                      size_t calls);

/* The same for a plain read of the input. */
double rt_subject_read(rt_subject *subject, int threads, const rt_operands *operands, size_t calls);

/* Runs it once on the first copy, and returns the error; NaN if it refused. */
double rt_subject_check(rt_subject *subject, rt_trial *trial, const rt_operands *operands,
                        const rt_reference *reference, double *ns);

/* A built-in's rt_rounding_bound; 0 for a plug-in. */
double rt_subject_bound(const rt_subject *subject, const rt_problem *problem,
                        const rt_named_config *config);

#endif
