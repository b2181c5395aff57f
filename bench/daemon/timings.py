"""The time of every command and route, on databases of several sizes."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rig import Rig, Server, best_paths, daemon

ROUTES = """/v1/health /v1/hardware /v1/kernels /v1/machines /v1/machines/local /v1/openapi.json
/metrics / /v1/runs /v1/runs?state=active /v1/runs/1 /v1/runs/1/problems /v1/runs/1/trials
/v1/runs/1/events /v1/results /v1/results?sort=speedup /v1/results?op=max&dtype=f16
/v1/results?search=mean+x64x /v1/results?stale=true /v1/results?sample=true&sort=bytes&limit=1000
/v1/results/1 /v1/compare?other=local /v1/bundle /v1/results.csv?run=1""".split()
EXPORTS = ["/v1/results.csv", "/v1/trials.csv", "/v1/trials.t4.json"]


def milliseconds(action: Callable[[], object], most_repeats: int = 15) -> float:
    """The median of as many repeats as fit in a fifth of a second."""
    times: list[float] = []
    while len(times) < most_repeats and sum(times) < 0.2:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def command(rig: Rig, database: Path, *arguments: str | Path) -> Callable[[], object]:
    line = [rig.program, *arguments, "--db", database]
    return partial(
        subprocess.check_call, line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def time_commands(rig: Rig, database: Path, table: dict[str, float]) -> None:
    for name, longer_by in (("exact", 0), ("nearest", 1)):
        query = best_paths(database, 1, longer_by)[0].split("?")[1]
        options = [f"--{option}" for option in query.split("&")]
        table[f"redtune best, {name}"] = milliseconds(command(rig, database, "best", *options))
    for line in ("best --op var_mean --shape 300x9000x1000", "hw", "kernels", "runs", "runs 1"):
        name = "best, default" if line.startswith("best") else line
        table[f"redtune {name}"] = milliseconds(command(rig, database, *line.split()))
    exported = rig.folder / "results.csv"
    table["redtune export"] = milliseconds(command(rig, database, "export", "-o", exported))
    imported = command(rig, rig.scratch(), "import", exported)
    table["redtune import, new"] = milliseconds(imported, 1)
    table["redtune import, again"] = milliseconds(imported, 1)


def time_routes(server: Server, table: dict[str, float]) -> None:
    table["start-up"] = 1000 * server.start_seconds
    table["memory at start, MB"] = server.peak_megabytes()
    for path in EXPORTS:
        table[f"GET {path}"] = milliseconds(partial(server.drain, path))
    table["peak memory after those, MB"] = server.peak_megabytes()
    for path in ROUTES:
        table[f"GET {path}"] = milliseconds(partial(server.drain, path))


def time_writes(rig: Rig, database: Path, table: dict[str, float]) -> None:
    copy = rig.scratch()
    table["redtune backup"] = milliseconds(command(rig, database, "backup", copy), 1)
    with daemon(rig, copy) as server:
        page = server.drain("/v1/bundle", keep=True)
        body = {"problems": [{"op": "sum", "shape": 4097}]}
        table["POST /v1/runs and cancel"] = milliseconds(
            lambda: server.json(f"/v1/runs/{server.json('/v1/runs', body)['id']}/cancel", {})
        )
        table["POST /v1/runs, stale"] = milliseconds(
            partial(server.json, "/v1/runs", {"stale": True})
        )
    with daemon(rig, rig.scratch("central")) as server:
        table["POST /v1/bundle, one page"] = milliseconds(
            partial(server.drain, "/v1/bundle", page), 1
        )
    table["redtune prune, all"] = milliseconds(command(rig, copy, "prune", "--older-than", "0"), 1)


def measure(rig: Rig, sizes: list[int]) -> None:
    tables: list[dict[str, float]] = []
    for size in sizes:
        database = rig.database(size)
        with open(database, "rb") as file, open("/dev/null", "wb") as nowhere:
            shutil.copyfileobj(file, nowhere)  # into the page cache
        tables.append({"database, MB": database.stat().st_size / 1e6})
        time_commands(rig, database, tables[-1])
        with daemon(rig, database) as server:
            time_routes(server, tables[-1])
        time_writes(rig, database, tables[-1])
    print("| ms, with this many results | " + " | ".join(f"{size:,}" for size in sizes) + " |")
    print("|---" * (len(sizes) + 1) + "|")
    for name in tables[0]:
        cells = (f"{t[name]:,.0f}" if t[name] >= 10 else f"{t[name]:.1f}" for t in tables)
        print(f"| {name} | {' | '.join(cells)} |")
