libcore_la_SOURCES += src/kernels/ops.c src/kernels/ops.h src/kernels/reduce.h
EXTRA_DIST += scripts/peers-python
