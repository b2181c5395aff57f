# Unit tests: tests/unit/NAME.c builds to the cmocka program tests/unit/NAME.
# configure does not look for cmocka and MPFR, so they may be installed after it has run.
LDADD = libapp.la -lcmocka
TESTS += $(unit_tests)
check_PROGRAMS += $(unit_tests)
AM_TESTS_ENVIRONMENT = REDTUNE_TEST_DATA="$${REDTUNE_TEST_DATA:-$(abs_top_srcdir)/../shared/data}"; \
	export REDTUNE_TEST_DATA;

# The slowest come first.
unit_tests = tests/unit/test_kernels tests/unit/test_answers tests/unit/test_tune \
	tests/unit/test_search tests/unit/test_cgroup tests/unit/test_file tests/unit/test_guard \
	tests/unit/test_guest tests/unit/test_json tests/unit/test_lookup tests/unit/test_machine \
	tests/unit/test_nearest tests/unit/test_problem tests/unit/test_reference \
	tests/unit/test_results_file tests/unit/test_store tests/unit/test_untuned \
	tests/unit/test_validators
tests_unit_test_reference_LDADD = $(LDADD) -lmpfr
tests_unit_test_search_SOURCES = tests/unit/test_search.c bench/simulation.c bench/simulation.h
tests_unit_test_kernels_SOURCES = tests/unit/test_kernels.c tests/kernels/cases.c tests/kernels/cases.h

check_PROGRAMS += tests/kernels/sweep
tests_kernels_sweep_SOURCES = tests/kernels/sweep.c tests/kernels/cases.c tests/kernels/cases.h

EXTRA_DIST += tests/unit/unit.h tests/unit/scratch.h tests/known-leaks.txt
EXTRA_DIST += tests/cross tests/fixtures tests/plugins tests/system
dist-hook:
	rm -rf $(distdir)/tests/system/__pycache__

include tests/fuzz/Makefile.inc
