libapp_la_SOURCES += src/store/store.h src/store/open.c src/store/backup.c
libapp_la_SOURCES += src/store/connection.c src/store/connection.h
libapp_la_SOURCES += src/store/disk.c src/store/disk.h
libapp_la_SOURCES += src/store/migrate.c src/store/migrate.h
libapp_la_SOURCES += src/store/sql.c src/store/sql.h
libapp_la_SOURCES += src/store/records.c src/store/records.h
libapp_la_SOURCES += src/store/machines.c src/store/machines.h
libapp_la_SOURCES += src/store/runs.c src/store/runs.h src/store/problems.c
libapp_la_SOURCES += src/store/trials.c src/store/trials.h
libapp_la_SOURCES += src/store/results.c src/store/results.h
libapp_la_SOURCES += src/store/listing.c src/store/listing.h

# In order: a file's position is the schema version that it leads to.
migrations = $(srcdir)/sql/001_initial.sql
EXTRA_DIST += $(migrations)
nodist_libapp_la_SOURCES += src/store/migration_files.c
CLEANFILES += src/store/migration_files.c
src/store/migration_files.c: $(migrations) scripts/embed
	$(EMBED) rt_migrations $(migrations) $(EMBED_OUTPUT)
