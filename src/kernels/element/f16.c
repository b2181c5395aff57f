#define ELEMENT f16
#define REAL_BYTES 4
#define RESULT_BYTES 4
#include RT_ISA_HEADER

typedef vu16 velement;
#define widen vector_from_f16
#define narrow vector_to_f16

#include "kernels/instance.h"
