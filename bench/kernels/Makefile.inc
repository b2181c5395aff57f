EXTRA_DIST += scripts/bench scripts/peers-python bench/kernels/main.py bench/kernels/measure.py \
	bench/kernels/worker.py bench/kernels/contenders.py bench/kernels/two_pass.py

# -rpath makes libtool build a shared object although it is not installed.
check_LTLIBRARIES += bench/kernels/baselines.la
bench_kernels_baselines_la_SOURCES = bench/kernels/baselines.c
bench_kernels_baselines_la_LIBADD = libcore.la
bench_kernels_baselines_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)

check_PROGRAMS += bench/kernels/calls
bench_kernels_calls_LDADD = libredtune.la -lm
