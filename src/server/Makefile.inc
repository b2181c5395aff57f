libapp_la_SOURCES += src/server/api.h
EXTRA_DIST += src/server/openapi.json
nodist_libapp_la_SOURCES += src/server/openapi_file.c
CLEANFILES += src/server/openapi_file.c
src/server/openapi_file.c: src/server/openapi.json scripts/embed
	$(EMBED) rt_openapi_file $(srcdir)/src/server/openapi.json $(EMBED_OUTPUT)
