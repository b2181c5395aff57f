libcore_la_SOURCES += src/runtime/problem.c src/runtime/problem.h
libcore_la_SOURCES += src/runtime/config.c src/runtime/config.h
libcore_la_SOURCES += src/runtime/status.c src/runtime/status.h
libcore_la_SOURCES += src/runtime/validators.c src/runtime/validators.h
libcore_la_SOURCES += src/runtime/cells.c src/runtime/cells.h
libcore_la_SOURCES += src/runtime/results_read.c src/runtime/results_write.c src/runtime/results_file.h
libcore_la_SOURCES += src/runtime/untuned.c src/runtime/untuned.h src/runtime/problem_hash.h
libcore_la_SOURCES += src/runtime/shape_tree.c src/runtime/shape_tree.h
