"""Makes a database of invented results and trials for this machine, to measure against.

Usage: seed.py PROGRAM DATABASE RESULTS [TRIALS_A_RESULT]
"""

import json
import random
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

OPS = "sum mean var_mean norm2 min max argmin argmax logsumexp group_norm".split()
DTYPES = {"f32": 4, "f64": 8, "f16": 2, "bf16": 2}
PROBLEMS_A_RUN = 100
SAMPLES = 8
SUBJECT = "op, dtype, shape_outer, shape_length, shape_inner"

Problem = tuple[str, str, int, int, int]


def problems(count: int, rng: random.Random) -> Iterator[Problem]:
    """Distinct problems with even lengths. A quarter are of one op and dtype, as in real use."""
    seen: set[Problem] = set()
    while len(seen) < count:
        common = rng.random() < 0.25
        problem = (
            "var_mean" if common else rng.choice(OPS),
            "f32" if common else rng.choice(list(DTYPES)),
            1 if rng.random() < 0.3 else int(2 ** rng.uniform(0, 10)),
            2 * int(2 ** rng.uniform(5, 19)),
            1 if rng.random() < 0.8 else int(2 ** rng.uniform(1, 7)),
        )
        if problem not in seen:
            seen.add(problem)
            yield problem


def add_problem(
    db: sqlite3.Connection, machine: str, number: int, problem: Problem, when: str, trials: int
) -> None:
    run, position = number // PROBLEMS_A_RUN + 1, number % PROBLEMS_A_RUN
    size = DTYPES[problem[1]] * problem[2] * problem[3] * problem[4]
    gbps = 20 + number * 7919 % 6000 / 100
    speedup = 1 + number * 104729 % 800 / 1000
    time = float(f"{size / gbps:.6g}")
    db.execute(
        f"INSERT INTO problems (id, run, position, {SUBJECT}, expected_seconds, state, machine,"
        " seconds, trial_count, finished_at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, 'done', ?, 1, ?, ?)",
        (number + 1, run, position, *problem, machine, trials, when),
    )
    db.execute(
        f"INSERT INTO results (is_current, kind, machine, run, position, {SUBJECT}, tolerance,"
        " cache, max_threads, chunk, threads, variant, default_chunk, default_threads,"
        " default_variant, level, noisy, regressed, created_at, bytes, time_ns, time_low_ns,"
        " time_high_ns, default_time_ns, speedup, speedup_low, speedup_high, error, default_error,"
        " epsilon, gbps, default_gbps, limit_gbps, share) VALUES (1, 'tune', ?, ?, ?, ?, ?, ?, ?,"
        " ?, 8, 'warm', 0, 16, 1, 'portable', 32, 1, 'portable', 'L3', ?, 0, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, 0.5, 0.75, 1.19209e-7, ?, ?, 80, ?)",
        (machine, run, position, *problem, number % 50 == 0, when, size, time)
        + tuple(round(time * factor, 2) for factor in (0.99, 1.01, speedup))
        + tuple(round(x, 4) for x in (speedup, speedup * 0.98, speedup * 1.02))
        + tuple(round(x, 4) for x in (gbps, gbps / speedup, gbps / 80)),
    )
    samples = json.dumps([round(time * (1 + i / 500), 1) for i in range(SAMPLES)]).replace(" ", "")
    db.execute(
        "INSERT INTO trials (problem, chunk, threads, variant, is_default, verdict, reason, error,"
        " time_ns, samples_ns) SELECT ?, 16 << n % 8, 1 + n / 8, 'portable', n = 1,"
        " iif(n, 'slower', 'winner'), iif(n, '1.31x the leader''s time after 4 rounds', ''), 0.5,"
        " round(? * (1 + n / 10.0), 1), ? FROM temp.counter",
        (number + 1, time, samples),
    )


def seed(program: Path, database: Path, results: int, trials: int = 10) -> None:
    """The program makes the tables and its machine's row; the rest is written directly."""

    def redtune(*arguments: str | Path) -> str:
        return subprocess.check_output([program, *arguments, "--db", database], text=True)

    head = database.with_suffix(".head.csv")
    head.write_text(redtune("export"))
    redtune("import", head)
    head.unlink()
    machine = json.loads(redtune("hw", "--json"))["machine"]
    start = datetime(2026, 1, 1)

    db = sqlite3.connect(database)
    db.executescript(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000;"
        "CREATE TEMP TABLE counter (n)"
    )
    db.executemany("INSERT INTO temp.counter VALUES (?)", [(n,) for n in range(trials)])
    for number, problem in enumerate(problems(results, random.Random(1))):
        when = (start + timedelta(seconds=number)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        if number % PROBLEMS_A_RUN == 0:
            size = min(PROBLEMS_A_RUN, results - number)
            db.execute(
                "INSERT INTO runs (uid, kind, origin, state, machine, tolerance, cache,"
                " max_threads, budget_seconds, chunks, threads, seed, exhaustive, created_at,"
                " started_at, finished_at, problem_count, finished_count, trial_count)"
                " VALUES (lower(hex(randomblob(16))), 'tune', 'daemon', 'done', ?, 8, 'warm', 0, 0,"
                " '[]', '[]', 1, 0, ?, ?, ?, ?, ?, ?)",
                (machine, when, when, when, size, size, size * trials),
            )
        add_problem(db, machine, number, problem, when, trials)
    db.commit()
    db.execute("PRAGMA journal_mode = WAL")
    db.close()


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    seed(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
