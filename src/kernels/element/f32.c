#define ELEMENT f32
#define REAL_BYTES 4
#define RESULT_BYTES 4
#include RT_ISA_HEADER

typedef vreal velement;
#define widen(elements) (elements)
#define narrow(values) (values)

#include "kernels/instance.h"
