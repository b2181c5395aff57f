/* What an op supplies. Its vector path summarises a panel in working precision, and marks the
 * outputs it cannot vouch for: those that overflowed, underflowed or met a NaN. Its careful path
 * redoes those in wide scalars. Pieces of a long output are merged as wide partials too. */
#ifndef RT_KERNELS_OP_H
#define RT_KERNELS_OP_H

#include "kernels/fold.h"

/* For each output of a panel. An op gives the arrays their meaning; a NaN total is the mark. */
typedef struct {
    _Alignas(VECTOR_BYTES) real total[PANEL + LANES];
    real centre[PANEL + LANES], detail[PANEL + LANES];
} summary;

/* A total, taken about a centre. The low parts hold what rounding took from each. */
typedef struct {
    wide total, total_low, centre, centre_low;
    size_t count, index;
} partial;

/* The elements of one output within a panel. */
typedef struct {
    const element *data;
    size_t length, stride, chunk;
} run;

/* summarise and write must be INLINE, so that they are compiled for each form of panel. */
typedef struct {
    /* Returns whether it marked any output. */
    bool (*summarise)(const rt_call *call, const rt_panel *panel, summary *s);
    /* Writes the outputs of a panel that holds their whole length. */
    void (*write)(const rt_call *call, const rt_panel *panel, const summary *s);

    /* These two leave count 0, and index relative to the panel. */
    partial (*partial_of)(const rt_panel *panel, const summary *s, size_t i);
    partial (*careful)(const rt_call *call, run r);
    /* Adds what follows. The caller then updates count. */
    void (*merge)(const rt_call *call, partial *into, const partial *next);
    void (*finish)(const rt_call *call, size_t output, const partial *whole);
    /* Only for a map, whose finish must do the whole row: one part of the row. */
    void (*map)(const rt_call *call, const rt_panel *panel, const partial *whole);
} op;

static inline size_t outputs_of(const rt_panel *panel)
{
    return panel->blocks * panel->width;
}

static inline wide run_element(run r, size_t i)
{
    return load_one(r.data + i * r.stride);
}

/* The outputs from i on, of which a vector holds the first LANES. */
static inline size_t outputs_from(const rt_panel *panel, size_t i)
{
    return panel->form == RT_SHORT_ROWS ? LANES : outputs_of(panel) - i;
}

/* The lanes of the vector at i that hold an output. */
static inline vint present(const rt_panel *panel, size_t i)
{
    return panel->form == RT_SHORT_ROWS ? ~(vint){0} : first_lanes(outputs_of(panel) - i);
}

/* Marks the doubtful outputs of the vector at i, and returns those that are present. */
static inline vint mark(const rt_panel *panel, summary *s, size_t i, vint doubtful)
{
    put(s->total + i, (vreal)((vint)get(s->total + i) | doubtful));
    return doubtful & present(panel, i);
}

#endif
