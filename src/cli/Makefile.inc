bin_PROGRAMS = redtune
redtune_LDADD = libapp.la $(CURL_LIBS)
redtune_SOURCES = src/cli/main.c
redtune_SOURCES += src/cli/answer.c src/cli/answer.h
redtune_SOURCES += src/cli/args.c src/cli/args.h
redtune_SOURCES += src/cli/client.c src/cli/client.h
redtune_SOURCES += src/cli/commands.c src/cli/commands.h
redtune_SOURCES += src/cli/follow.c src/cli/follow.h
redtune_SOURCES += src/cli/interrupt.c src/cli/interrupt.h
redtune_SOURCES += src/cli/launch.c src/cli/launch.h
redtune_SOURCES += src/cli/must.h
redtune_SOURCES += src/cli/paths.c src/cli/paths.h
redtune_SOURCES += src/cli/progress.c src/cli/progress.h
redtune_SOURCES += src/cli/remote.c src/cli/remote.h
redtune_SOURCES += src/cli/report.c src/cli/report.h
redtune_SOURCES += src/cli/table.c src/cli/table.h
redtune_SOURCES += src/cli/whereabouts.c src/cli/whereabouts.h
redtune_SOURCES += src/cli/words.c src/cli/words.h
redtune_SOURCES += src/cli/call.c
redtune_SOURCES += src/cli/help.c
redtune_SOURCES += src/cli/manual.c
redtune_SOURCES += src/cli/problems.c
redtune_SOURCES += src/cli/report_machine.c
redtune_SOURCES += src/cli/report_trials.c
redtune_SOURCES += src/cli/command/backup.c
redtune_SOURCES += src/cli/command/bench.c
redtune_SOURCES += src/cli/command/best.c
redtune_SOURCES += src/cli/command/cancel.c
redtune_SOURCES += src/cli/command/export.c
redtune_SOURCES += src/cli/command/hw.c
redtune_SOURCES += src/cli/command/import.c
redtune_SOURCES += src/cli/command/kernels.c
redtune_SOURCES += src/cli/command/machines.c
redtune_SOURCES += src/cli/command/prune.c
redtune_SOURCES += src/cli/command/push.c
redtune_SOURCES += src/cli/command/results.c
redtune_SOURCES += src/cli/command/runs.c
redtune_SOURCES += src/cli/command/serve.c
redtune_SOURCES += src/cli/command/tune.c

# The program writes its own man page, so a cross build has none.
if !CROSS_COMPILING
nodist_man_MANS = redtune.1
CLEANFILES += redtune.1
redtune.1: redtune$(EXEEXT)
	$(AM_V_GEN)./redtune$(EXEEXT) help --man >$@.tmp && mv $@.tmp $@
endif

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completion/redtune.bash

dist_pkgdata_SCRIPTS = scripts/tune-fleet.sbatch

systemdunitdir = $(prefix)/lib/systemd/system
nodist_systemdunit_DATA = redtune.service
EXTRA_DIST += scripts/redtune.service.in
CLEANFILES += redtune.service
redtune.service: scripts/redtune.service.in Makefile
	$(AM_V_GEN)sed 's|[@]bindir@|$(bindir)|' $(srcdir)/scripts/redtune.service.in >$@
EXTRA_DIST += scripts/try-slurm
