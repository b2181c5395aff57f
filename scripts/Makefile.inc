EXTRA_DIST += scripts/packages scripts/configure-build scripts/make scripts/build scripts/run
EXTRA_DIST += scripts/test scripts/tally.py pyproject.toml
EXTRA_DIST += scripts/sanitize scripts/fuzz scripts/deb
