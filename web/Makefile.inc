# The dashboard. Each of web_files is served at its path below web/.
web_files = web/index.html web/icon.svg
web_files += web/css/base.css
web_files += web/css/content.css
web_files += web/css/controls.css
web_files += web/css/figures.css
web_files += web/css/tables.css
web_files += web/js/charts/chart.js
web_files += web/js/charts/evidence.js
web_files += web/js/charts/heatmap.js
web_files += web/js/charts/throughput.js
web_files += web/js/charts/topology.js
web_files += web/js/core/activity.js
web_files += web/js/core/api.js
web_files += web/js/core/collections.js
web_files += web/js/core/dom.js
web_files += web/js/core/format.js
web_files += web/js/core/http.js
web_files += web/js/core/router.js
web_files += web/js/core/token.js
web_files += web/js/main.js
web_files += web/js/theme.js
web_files += web/js/ui/async.js
web_files += web/js/ui/fields.js
web_files += web/js/ui/icons.js
web_files += web/js/ui/machine-parts.js
web_files += web/js/ui/parts.js
web_files += web/js/ui/result-cells.js
web_files += web/js/ui/run-parts.js
web_files += web/js/ui/snippet.js
web_files += web/js/ui/table.js
web_files += web/js/ui/token-dialog.js
web_files += web/js/ui/toolbar.js
web_files += web/js/ui/trials.js
web_files += web/js/views/compare.js
web_files += web/js/views/data.js
web_files += web/js/views/history.js
web_files += web/js/views/machine.js
web_files += web/js/views/machines.js
web_files += web/js/views/overview.js
web_files += web/js/views/problem.js
web_files += web/js/views/results.js
web_files += web/js/views/run-form.js
web_files += web/js/views/run.js
web_files += web/js/views/runs.js
web_files += web/js/views/usage.js

EXTRA_DIST += $(web_files) web/js/core/types.js web/js/charts/chart-global.d.ts
EXTRA_DIST += web/.eslintrc.json web/tsconfig.json bench/dashboard.py scripts/bench-dashboard
libapp_la_SOURCES += src/server/assets.c src/server/assets.h
nodist_libapp_la_SOURCES += src/server/web_files.c
CLEANFILES += src/server/web_files.c

src/server/web_files.c: $(web_files) $(CHARTJS) web/Makefile.inc scripts/embed
	$(EMBED) rt_web_files "/chart.min.js=$(CHARTJS)" \
	    $$(for file in $(web_files); do echo "$${file#web}=$(srcdir)/$$file"; done) >$@.tmp
	$(AM_V_at)printf 'const char rt_web_etag[] = "\\"%s\\"";\n' \
	    "$$(cksum <$@.tmp | tr ' ' -)" >>$@.tmp && mv $@.tmp $@
