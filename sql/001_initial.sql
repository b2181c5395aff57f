-- docs/schema.md explains these tables. A released migration never changes: add the next number.
-- Times of day are UTC text, durations are nanoseconds a call, errors and tolerances count
-- epsilons of the result type, and a figure that was not measured is NULL.

CREATE TABLE machines (
    fingerprint TEXT PRIMARY KEY,
    hardware TEXT -- JSON; NULL for a machine known only from a results file
) STRICT;

CREATE TABLE validators (
    machine TEXT NOT NULL REFERENCES machines,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (machine, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE bandwidth (
    machine TEXT NOT NULL REFERENCES machines,
    level TEXT NOT NULL,
    threads INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    gbps REAL NOT NULL,
    PRIMARY KEY (machine, level, threads)
) STRICT, WITHOUT ROWID;

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE, -- names the run in every database that it is pushed to
    kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    state TEXT NOT NULL,
    machine TEXT NOT NULL REFERENCES machines,
    suite TEXT,
    shard TEXT,
    tolerance REAL NOT NULL,
    cache TEXT NOT NULL,
    max_threads INTEGER NOT NULL,
    budget_seconds REAL NOT NULL,
    chunks TEXT NOT NULL, -- JSON array
    threads TEXT NOT NULL, -- JSON array
    seed INTEGER NOT NULL,
    exhaustive INTEGER NOT NULL,
    message TEXT,
    created_at TEXT NOT NULL,
    started_at TEXT,
    finished_at TEXT,
    -- Sums over its problems, kept here so that lists and progress need no scan.
    problem_count INTEGER NOT NULL DEFAULT 0,
    finished_count INTEGER NOT NULL DEFAULT 0,
    failed_count INTEGER NOT NULL DEFAULT 0,
    regressed_count INTEGER NOT NULL DEFAULT 0,
    trial_count INTEGER NOT NULL DEFAULT 0,
    expected_seconds REAL NOT NULL DEFAULT 0,
    remaining_seconds REAL NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX runs_by_state ON runs (state);

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    position INTEGER NOT NULL,
    op TEXT NOT NULL,
    dtype TEXT NOT NULL,
    shape_outer INTEGER NOT NULL,
    shape_length INTEGER NOT NULL,
    shape_inner INTEGER NOT NULL,
    chunk INTEGER, -- this and the next two: the config that a bench run was asked to time
    threads INTEGER,
    variant TEXT,
    expected_seconds REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    machine TEXT REFERENCES machines, -- a run may be resumed after the validators changed
    message TEXT,
    seconds REAL,
    trial_count INTEGER NOT NULL DEFAULT 0,
    finished_at TEXT,
    UNIQUE (run, position)
) STRICT;

CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    problem INTEGER NOT NULL REFERENCES problems,
    chunk INTEGER NOT NULL,
    threads INTEGER NOT NULL,
    variant TEXT NOT NULL,
    is_default INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    error REAL,
    time_ns REAL,
    samples_ns TEXT NOT NULL -- JSON array
) STRICT;

CREATE INDEX trials_by_problem ON trials (problem);

-- Rows are only ever added, and only is_current changes, when a newer row takes its place.
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    is_current INTEGER NOT NULL,
    kind TEXT NOT NULL,
    machine TEXT NOT NULL REFERENCES machines,
    run INTEGER,
    position INTEGER,
    op TEXT NOT NULL,
    dtype TEXT NOT NULL,
    shape_outer INTEGER NOT NULL,
    shape_length INTEGER NOT NULL,
    shape_inner INTEGER NOT NULL,
    tolerance REAL NOT NULL,
    cache TEXT NOT NULL,
    max_threads INTEGER NOT NULL,
    chunk INTEGER NOT NULL,
    threads INTEGER NOT NULL,
    variant TEXT NOT NULL,
    default_chunk INTEGER,
    default_threads INTEGER,
    default_variant TEXT,
    plugin_hash TEXT,
    level TEXT,
    noisy INTEGER NOT NULL,
    regressed INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    time_ns REAL NOT NULL CHECK (time_ns > 0),
    time_low_ns REAL,
    time_high_ns REAL,
    default_time_ns REAL,
    speedup REAL,
    speedup_low REAL,
    speedup_high REAL,
    error REAL,
    default_error REAL,
    epsilon REAL,
    gbps REAL,
    default_gbps REAL,
    limit_gbps REAL,
    share REAL,
    change REAL,
    change_low REAL,
    change_high REAL,
    FOREIGN KEY (run, position) REFERENCES problems (run, position)
) STRICT;

CREATE UNIQUE INDEX results_current ON results (
    machine, tolerance, cache, max_threads, op, dtype, shape_outer, shape_length, shape_inner
) WHERE is_current;
CREATE INDEX results_by_problem ON results (op, dtype, shape_outer, shape_length, shape_inner);
CREATE UNIQUE INDEX results_by_run ON results (run, position) WHERE run IS NOT NULL;
CREATE INDEX results_by_age ON results (created_at) WHERE is_current;
