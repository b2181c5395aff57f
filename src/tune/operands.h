/* The buffers that a kernel is checked or timed on. */
#ifndef RT_TUNE_OPERANDS_H
#define RT_TUNE_OPERANDS_H

#include "base/error.h"
#include "kernels/reduce.h"
#include "tune/data.h"

/* One or more copies of the same input, each with outputs of its own. All zeros is empty. */
typedef struct {
    rt_call call; /* on the first copy */
    size_t copies;
    size_t input_stride, output_stride;
    char *inputs, *outputs;
} rt_operands;

/* The distance between copies of this many bytes. */
size_t rt_operands_stride(size_t bytes);
size_t rt_operands_bytes(const rt_problem *problem, size_t copies);

bool rt_operands_create(rt_operands *operands, const rt_problem *problem, size_t copies,
                        rt_error *error);
void rt_operands_destroy(rt_operands *operands);

/* Each of the threads is the first to touch its share. The input is then read-only, so a kernel
 * that writes to it crashes at once rather than spoil the trials that follow. */
void rt_operands_fill(rt_operands *operands, rt_data_kind kind, uint64_t seed, int threads);

/* Sets the first copy's outputs to what no kernel answers, so that one left unwritten shows. */
void rt_operands_spoil_outputs(const rt_operands *operands);

/* Points call at the copy for this turn. Turns jump about, out of any prefetcher's reach. */
void rt_operands_rotate(const rt_operands *operands, size_t turn, rt_call *call);

#endif
