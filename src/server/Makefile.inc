libapp_la_SOURCES += src/server/api.h
EXTRA_DIST += src/server/openapi.json
nodist_libapp_la_SOURCES += src/server/openapi_file.c
CLEANFILES += src/server/openapi_file.c
src/server/openapi_file.c: src/server/openapi.json scripts/embed
	$(EMBED) rt_openapi_file $(srcdir)/src/server/openapi.json $(EMBED_OUTPUT)
libapp_la_SOURCES += src/server/http/address.c src/server/http/address.h
libapp_la_SOURCES += src/server/http/guard.c src/server/http/guard.h
libapp_la_SOURCES += src/server/http/token.c src/server/http/token.h
