/* Runs a pass over a panel in any layout. The order of operations on an output depends only on its
 * length, inner and the chunk. */
#ifndef RT_KERNELS_FOLD_H
#define RT_KERNELS_FOLD_H

#include "kernels/fold/narrow.h"
#include "kernels/fold/wide.h"

INLINE void fold_any(const pass *p, const rt_panel *shared, fold_arrays arrays)
{
    const rt_panel panel = *shared; /* so that stores cannot seem to change it */
    if (panel.inner > LANES)
        fold_wide(p, &panel, arrays);
    else if (panel.inner > 1)
        fold_narrow(p, &panel, arrays, panel.inner);
    else
        fold_narrow(p, &panel, arrays, 1);
}

/* Fills whole vectors of the arrays that the pass uses; lanes past the last output hold nothing of
 * use. Where the compiler knows the panel's form, the same steps are inlined. */
INLINE void fold(const pass *p, const rt_panel *panel, real *first, real *second,
                 const real *centre)
{
    const fold_arrays arrays = {first, second, centre};
    if (form_of(panel) == RT_ANY_FORM)
        p->fold_any(panel, first, second, centre);
    else if (panel->form == RT_SHORT_ROW)
        fold_narrow(p, panel, arrays, 1);
    else
        fold_short_rows(p, panel, arrays);
}

/* Defines NAME_pass from NAME_step and the rest of its members. */
#define PASS(name, ...)                                                                            \
    static void name##_fold(const rt_panel *, real *, real *, const real *);                       \
    static const pass name##_pass = {name##_step, name##_fold, __VA_ARGS__};                       \
    FLATTENED void name##_fold(const rt_panel *panel, real *first, real *second,                   \
                               const real *centre)                                                 \
    {                                                                                              \
        fold_any(&name##_pass, panel, (fold_arrays){first, second, centre});                       \
    }

#endif
