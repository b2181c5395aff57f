/* Runs a pass over a panel in any layout. The order of operations on an output depends only on its
 * length, inner and the chunk. */
#ifndef RT_KERNELS_FOLD_H
#define RT_KERNELS_FOLD_H

#include "kernels/fold/narrow.h"
#include "kernels/fold/wide.h"

INLINE void fold_any(const pass *p, const rt_panel *shared, fold_arrays arrays)
{
    const rt_panel panel = in_any_form(shared);
    if (panel.inner > LANES)
        fold_wide(p, &panel, arrays);
    else if (panel.inner > 1)
        fold_narrow(p, &panel, arrays, panel.inner);
    else
        fold_narrow(p, &panel, arrays, 1);
}

/* Fills whole vectors of the arrays that the pass uses; lanes past the last output hold nothing of
 * use. For short rows, the same steps are inlined. */
INLINE void fold(const pass *p, const rt_panel *panel, real *first, real *second,
                 const real *centre)
{
    const fold_arrays arrays = {first, second, centre};
    if (panel->form == RT_SHORT_ROW) {
        fold_narrow(p, panel, arrays, 1);
    } else if (panel->form == RT_SHORT_ROWS) {
        fold_short_rows(p, panel, arrays);
    } else {
        const rt_panel copy = *panel; /* once its address is out, its form is no longer known */
        p->fold_any(&copy, first, second, centre);
    }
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
