libcore_la_SOURCES += src/kernels/ops.c src/kernels/ops.h src/kernels/reduce.c src/kernels/reduce.h
libcore_la_SOURCES += src/kernels/kernel.h src/kernels/variants.c src/kernels/plain_read.c
libcore_la_SOURCES += src/kernels/moments.c src/kernels/moments.h

# Each element file is compiled once for each ISA, and only these objects get -m flags.
kernel_sources = src/kernels/element/f32.c src/kernels/element/f64.c src/kernels/element/f16.c \
	src/kernels/element/bf16.c src/kernels/element/f32_wide.c
# Tracking variables through so much inlining would take a quarter of the build.
kernel_flags = $(AM_CFLAGS) -fno-var-tracking
EXTRA_DIST += src/kernels/instance.h src/kernels/types.h src/kernels/vector.h src/kernels/fold.h \
	src/kernels/fold src/kernels/panel.h src/kernels/short_rows.h \
	src/kernels/op.h src/kernels/op src/kernels/isa

noinst_LTLIBRARIES += libportable.la
libcore_la_LIBADD += libportable.la
libportable_la_SOURCES = $(kernel_sources)
libportable_la_CFLAGS = $(kernel_flags) -DRT_ISA_HEADER='"kernels/isa/portable.h"'

if X86_64
noinst_LTLIBRARIES += libavx2.la libavx512.la
libcore_la_LIBADD += libavx2.la libavx512.la
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(kernel_flags) -DRT_ISA_HEADER='"kernels/isa/avx2.h"' -mavx2 -mfma -mf16c
libavx512_la_SOURCES = $(kernel_sources)
libavx512_la_CFLAGS = $(kernel_flags) -DRT_ISA_HEADER='"kernels/isa/avx512.h"' -mfma -mf16c \
	-mavx512f -mavx512dq -mavx512bw -mavx512vl
endif

if AARCH64
noinst_LTLIBRARIES += libneon.la
libcore_la_LIBADD += libneon.la
libneon_la_SOURCES = $(kernel_sources)
libneon_la_CFLAGS = $(kernel_flags) -DRT_ISA_HEADER='"kernels/isa/neon.h"'
endif
