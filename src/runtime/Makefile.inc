libcore_la_SOURCES += src/runtime/problem.c src/runtime/problem.h
libcore_la_SOURCES += src/runtime/config.c src/runtime/config.h
libcore_la_SOURCES += src/runtime/status.c src/runtime/status.h
