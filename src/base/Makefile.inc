libcore_la_SOURCES += src/base/clock.h
libcore_la_SOURCES += src/base/error.c src/base/error.h
libcore_la_SOURCES += src/base/half.h
libcore_la_SOURCES += src/base/isa.h
libcore_la_SOURCES += src/base/pages.c src/base/pages.h
libcore_la_SOURCES += src/base/parallel.c src/base/parallel.h
libcore_la_SOURCES += src/base/random.h
libcore_la_SOURCES += src/base/util.h
libapp_la_SOURCES += src/base/log.c src/base/log.h src/base/printable.h
libapp_la_SOURCES += src/base/embedded.h
EXTRA_DIST += scripts/embed
# In a rule for a C file: $(EMBED) TABLE FILE... $(EMBED_OUTPUT)
EMBED = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/scripts/embed
EMBED_OUTPUT = >$@.tmp && mv $@.tmp $@
libcore_la_SOURCES += src/base/ascii.h
libapp_la_SOURCES += src/base/file.c src/base/file.h
libapp_la_SOURCES += src/base/read_file.c src/base/read_file.h
