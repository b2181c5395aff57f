/* Floats, accumulated in double. */
#define ELEMENT f32_wide
#define REAL_BYTES 8
#define RESULT_BYTES 4
#include RT_ISA_HEADER

typedef vf32 velement;
#define widen vector_from_f32
#define narrow(values) __builtin_convertvector(values, vf32)

#include "kernels/instance.h"
