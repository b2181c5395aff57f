libapp_la_SOURCES += src/tune/tune.h
