libapp_la_SOURCES += src/tune/tune.h
libapp_la_SOURCES += src/tune/data.c src/tune/data.h
libapp_la_SOURCES += src/tune/reference.c src/tune/reference.h
