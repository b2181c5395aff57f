/* What norm2 and the variance share: telling when a sum of squares has left the range. */
#ifndef RT_KERNELS_OP_SQUARES_H
#define RT_KERNELS_OP_SQUARES_H

#include "kernels/op.h"

static inline pair distance_step(pair so_far, vreal x, context about)
{
    so_far.first = vector_max(so_far.first, magnitude(x - about.centre));
    return so_far;
}

PASS(distance, .first = MAXIMISES, .centred = true)

/* Under this, squares that underflowed could matter: a panel's longest output has under 2^20. */
#define SMALLEST_SQUARES (REAL_LIMIT(MIN) * 0x1p22F)
/* Numbers this large differ by 0 or by more than the root of SMALLEST_SQUARES. */
#define SMALLEST_CENTRE ((real)(REAL_BYTES == 4 ? 0x1p-26 : 0x1p-440))

static inline vint squares_in_range(vreal squares)
{
    return (squares >= SMALLEST_SQUARES) & (squares <= REAL_LIMIT(MAX));
}

/* For when not all totals are in range: marks those that are not truly zero. The totals are sums of
 * squares about the centres. Returns whether it marked any. */
INLINE bool mark_lost_squares(const rt_panel *panel, summary *s, const real *centres)
{
    real largest[PANEL + LANES];
    bool scanned = false;
    vint marked = {0};
    for (size_t i = 0, outputs = outputs_of(panel); i < outputs; i += LANES) {
        vreal squares = get(s->total + i);
        vint zero = squares == 0, doubtful = ~squares_in_range(squares);
        doubtful &= ~(zero & (magnitude(get(centres + i)) >= SMALLEST_CENTRE));
        if (vector_any(doubtful & zero & present(panel, i))) {
            if (!scanned)
                fold(&distance_pass, panel, largest, NULL, centres);
            scanned = true;
            doubtful &= (get(largest + i) != 0) | ~zero;
        }
        marked |= mark(panel, s, i, doubtful);
    }
    return vector_any(marked);
}

#endif
