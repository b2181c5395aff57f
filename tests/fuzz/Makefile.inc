# scripts/fuzz builds these, with clang.
EXTRA_PROGRAMS += tests/fuzz/results_file tests/fuzz/shapes tests/fuzz/requests
tests_fuzz_results_file_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_shapes_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_requests_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/fuzz.h tests/fuzz/seeds tests/fuzz/untraced.txt tests/fuzz/words.dict
