# Unit tests: tests/unit/NAME.c builds to the cmocka program tests/unit/NAME.
LDADD = libapp.la $(CMOCKA_LIBS)
TESTS += $(unit_tests)
check_PROGRAMS += $(unit_tests)
AM_TESTS_ENVIRONMENT = REDTUNE_TEST_DATA="$${REDTUNE_TEST_DATA:-$(abs_top_srcdir)/../shared/data}"; \
	export REDTUNE_TEST_DATA;

unit_tests =
unit_tests += tests/unit/test_problem
EXTRA_DIST += tests/unit/unit.h
EXTRA_DIST += tests/system/conftest.py tests/system/harness.py
unit_tests += tests/unit/test_reference
tests_unit_test_reference_LDADD = $(LDADD) $(MPFR_LIBS)
check_PROGRAMS += tests/kernels/sweep
tests_kernels_sweep_SOURCES = tests/kernels/sweep.c tests/kernels/cases.c tests/kernels/cases.h
include tests/fuzz/Makefile.inc
EXTRA_DIST += tests/unit/scratch.h tests/system/test_library.py
unit_tests += tests/unit/test_cgroup tests/unit/test_file tests/unit/test_machine
unit_tests += tests/unit/test_results_file tests/unit/test_untuned tests/unit/test_validators
unit_tests += tests/unit/test_lookup tests/unit/test_nearest
unit_tests += tests/unit/test_guard
EXTRA_DIST += tests/system/test_commands.py tests/system/test_fleet.py tests/system/test_transport.py
EXTRA_DIST += tests/system/browser.py tests/system/test_dashboard.py
unit_tests += tests/unit/test_search
tests_unit_test_search_SOURCES = tests/unit/test_search.c bench/simulation.c bench/simulation.h
unit_tests += tests/unit/test_json tests/unit/test_store
EXTRA_DIST += tests/system/service.py tests/system/test_routes.py tests/system/test_results.py
EXTRA_DIST += tests/system/test_queue.py tests/system/test_database.py
EXTRA_DIST += tests/fixtures/database-v1.sql tests/fixtures/results-v1.csv
EXTRA_DIST += tests/fixtures/trials-v1.csv tests/fixtures/bundle-v1.json
unit_tests += tests/unit/test_tune
EXTRA_DIST += tests/system/test_plugins.py tests/plugins/faulty.c
unit_tests += tests/unit/test_kernels tests/unit/test_answers tests/unit/test_guest
tests_unit_test_kernels_SOURCES = tests/unit/test_kernels.c tests/kernels/cases.c tests/kernels/cases.h
EXTRA_DIST += tests/cross/run tests/cross/simde/immintrin.h
