# One non-recursive build. Each folder lists its own files in its Makefile.inc.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/src/include -Isrc \
	$(HWLOC_CFLAGS) $(SQLITE_CFLAGS) $(MHD_CFLAGS) $(CJSON_CFLAGS) $(CURL_CFLAGS)
# Contraction is off because the kernels count their roundings: they fuse only where they say so.
AM_CFLAGS = -std=c11 -pthread $(OPENMP_CFLAGS) -fvisibility=hidden -ffp-contract=off \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
if WERROR
AM_CFLAGS += -Werror
endif

include_HEADERS = src/include/redtune.h
pkgconfig_DATA = redtune.pc
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README.md CHANGELOG.md docs
EXTRA_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =

# libcore is the library with its internal symbols visible to the program and the tests.
# libapp is everything above it, but for the commands.
noinst_LTLIBRARIES = libcore.la libapp.la
libcore_la_SOURCES =
libcore_la_LIBADD = $(HWLOC_LIBS) $(CSV_LIBS) -lm
libapp_la_SOURCES =
nodist_libapp_la_SOURCES =
libapp_la_LIBADD = libcore.la $(SQLITE_LIBS) $(MHD_LIBS) $(CJSON_LIBS)

lib_LTLIBRARIES = libredtune.la
libredtune_la_SOURCES =
libredtune_la_LIBADD = libcore.la
# Never unloaded: OpenMP's idle threads would outlive the code that they run.
libredtune_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete

include src/base/Makefile.inc
include src/machine/Makefile.inc
include src/kernels/Makefile.inc
include src/runtime/Makefile.inc
include src/tune/Makefile.inc
include src/store/Makefile.inc
include src/server/Makefile.inc
include web/Makefile.inc
include src/cli/Makefile.inc
include tests/Makefile.inc
include scripts/Makefile.inc
include bench/kernels/Makefile.inc

.PHONY: test-programs extra-programs
test-programs: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS) $(check_LTLIBRARIES)
extra-programs: $(EXTRA_PROGRAMS)
