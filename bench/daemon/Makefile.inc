EXTRA_PROGRAMS += bench/daemon/bare
bench_daemon_bare_LDADD = $(MHD_LIBS)
EXTRA_DIST += scripts/bench-daemon bench/daemon/main.py bench/daemon/rig.py bench/daemon/seed.py
EXTRA_DIST += bench/daemon/load.py bench/daemon/paths.lua bench/daemon/timings.py
