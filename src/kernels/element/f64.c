#define ELEMENT f64
#define REAL_BYTES 8
#define RESULT_BYTES 8
#include RT_ISA_HEADER

typedef vreal velement;
#define widen(elements) (elements)
#define narrow(values) (values)

#include "kernels/instance.h"
