"""Request rates and latencies under wrk."""

import shutil
import statistics
import subprocess
from pathlib import Path

from rig import Rig, Server, best_paths, daemon

ROUNDS = 5
CONNECTIONS = 32
DISTINCT_PROBLEMS = 20000
MAX_EVENT_LOOPS = 8  # as in the daemon


def wrk(rig: Rig, server: Server, paths: list[str]) -> tuple[float, float]:
    """Requests a second over one second, and their 99th percentile in milliseconds."""
    listed = rig.folder / "paths.txt"
    listed.write_text("\n".join(paths))
    script = Path(__file__).with_name("paths.lua")
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", "-d1s", f"-s{script}", server.url, "--", listed]
    rate, p99, errors = subprocess.check_output(list(map(str, command)), text=True).split()[-3:]
    assert errors == "0", f"{errors} requests failed"
    return float(rate), float(p99)


def compare(rig: Rig, cases: dict[str, tuple[Server, list[str]]], rounds: int) -> None:
    """Takes the cases in turn, and holds each against the first and second of its own round."""
    taken = [[wrk(rig, *case) for case in cases.values()] for _ in range(rounds)]
    first, second = list(cases)[:2]
    print(f"| | requests/s | of {first} | of {second} | p99, ms | worst p99 |")
    print("|---|---|---|---|---|---|")
    for i, name in enumerate(cases):
        rate, p99 = (statistics.median(each[i][part] for each in taken) for part in (0, 1))
        shares = (statistics.median(each[i][0] / each[j][0] for each in taken) for j in (0, 1))
        print(
            f"| {name} | {rate:,.0f} | {' | '.join(f'{share:.0%}' for share in shares)} |"
            f" {p99:.2f} | {max(each[i][1] for each in taken):.2f} |"
        )
    print()


def measure(rig: Rig, results: int) -> None:
    database = shutil.copy(rig.database(results), rig.scratch())
    exact, near = (best_paths(database, DISTINCT_PROBLEMS, longer_by) for longer_by in (0, 1))
    loops = min(rig.hardware["usable_cpus"], MAX_EVENT_LOOPS)
    with daemon(rig, database) as server, Server(
        rig.build / "bench/daemon/bare", str(loops)
    ) as bare:
        assert {server.json(path)["source"] for path in exact[:200]} == {"tuned"}
        borrowed = sum(server.json(path)["source"] == "nearest" for path in near[:200])
        assert borrowed > 190, borrowed
        routes = {
            "health": (server, ["/v1/health"]),
            "best, exact": (server, exact),
            "best, nearest": (server, near),
        }
        print(f"{results:,} results; the first second: {wrk(rig, server, exact)[0]:,.0f}/s\n")
        wrk(rig, server, near)
        compare(rig, {"bare": (bare, ["/"]), **routes}, ROUNDS)
        print(f"Peak memory: {server.peak_megabytes():.0f} MB. While a run is tuning:\n")
        problems = [{"op": "var_mean", "shape": 1_000_001 + 2 * n} for n in range(500)]
        run = server.json("/v1/runs", {"problems": problems})["id"]
        compare(rig, routes, 3)
        progress = server.json(f"/v1/runs/{run}/cancel", {})["progress"]
        print(f"{progress['done']} problems were tuned meanwhile.")
