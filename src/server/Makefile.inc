libapp_la_SOURCES += src/server/api.h
