"""Runs: their order, events, shards and ends, and what a crash leaves of them."""

import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path

from harness import wait_until
from service import QUICK, row, sql, timing_held

KILLS = int(os.environ.get("REDTUNE_TEST_KILLS", 6))


def phase_of(api, run):
    return api.get(f"/v1/runs/{run['id']}")["progress"]["phase"]


def workers_of(process):
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(pid) for each in lists for pid in each.read_text().split()]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def test_events_tell_each_problem_once_and_then_the_end(api):
    run = api.start("1000", "2000", "1x1000x1", "3000")
    assert (run["state"], run["progress"]["total"]) == ("queued", 3)
    assert run["progress"]["eta_seconds"] > 0
    events = api.events(run)
    assert [data for name, data in events if name == "problem"] == api.problems(run)
    assert events[-1] == ("end", api.get(f"/v1/runs/{run['id']}"))
    fractions = [data["progress"]["fraction"] for name, data in events if name != "problem"]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert [name for name, _ in api.events(run, **{"from": 2})] == ["problem", "end"]


def test_cancel_ends_queued_and_running_runs(api, redtune):
    with timing_held(redtune):
        first, second, third = (api.start(shape) for shape in ("100", "200", "300"))
        wait_until(lambda: phase_of(api, first) == "waiting")
        assert api.get("/v1/runs", state="active")["total"] == 3
        for run in (second, first, first):
            assert api.post(f"/v1/runs/{run['id']}/cancel")["state"] == "cancelled"
        wait_until(lambda: phase_of(api, third) == "waiting")
    assert api.daemon.wait(third["id"])["state"] == "done"
    assert [result["shape"] for result in api.get("/v1/results")["results"]] == ["1x300x1"]
    assert "done" in api.post(f"/v1/runs/{third['id']}/cancel", status=409)["error"]["message"]


def test_a_stopped_daemon_resumes_at_the_first_unfinished_problem(api):
    for how in (signal.SIGTERM, signal.SIGKILL):
        run = api.start(*(str(how * 1000 + n) for n in range(12)))
        wait_until(lambda: api.get(f"/v1/runs/{run['id']}")["progress"]["done"])
        finished = [p for p in api.problems(run) if p["state"] == "done"]
        api.daemon.restart(how)
        assert api.daemon.wait(run["id"])["state"] == "done"
        assert api.problems(run)[: len(finished)] == finished
        assert api.get("/v1/results", run=run["id"], history="true")["total"] == 12


def test_kills_at_random_moments_lose_nothing(api, redtune):
    daemon, rng = api.daemon, random.Random(KILLS)
    runs, imports, results = {}, set(), {}
    head = api.file()
    numbers = iter(range(100, 10**9, 100))

    def work():
        """Notes what the daemon has promised, until it dies."""
        try:
            while True:
                n = next(numbers)
                if daemon.get("/v1/runs?state=active").json["total"] < 2:
                    problems = [{"op": "sum", "shape": n % 50000 + i} for i in (1, 2)]
                    accepted = daemon.post("/v1/runs", {"problems": problems, **QUICK})
                    runs[accepted.json["id"]] = accepted.json["created_at"]
                rows = "".join(row(f"{n}x{i + 1}", op="max_f32") + "\n" for i in range(20))
                assert daemon.post("/v1/import", head + rows).status == 200
                imports.add(n)
                for result in daemon.get("/v1/results?op=sum&limit=4").json["results"]:
                    results[result["id"]] = result["time_ns"]
        except (OSError, HTTPException):
            pass

    for _ in range(KILLS):
        with ThreadPoolExecutor(1) as pool:
            client = pool.submit(work)
            time.sleep(rng.uniform(0, 0.3))
            daemon.process.send_signal(signal.SIGSTOP)
            workers = workers_of(daemon.process)
            daemon.stop(signal.SIGKILL)
            client.result()
        wait_until(lambda: not any(map(is_alive, workers)))
        daemon.start()

    for run, created_at in runs.items():
        ended = daemon.wait(run)
        assert (ended["state"], ended["created_at"]) == ("done", created_at)
        assert api.get("/v1/results", run=run, history="true")["total"] == 2
    assert results.items() <= dict(sql(redtune.db, "SELECT id, time_ns FROM results")).items()
    files = dict(sql(redtune.db, "SELECT shape_outer, count(*) FROM results GROUP BY op, 1"))
    files.pop(1, None)
    assert imports <= set(files) and set(files.values()) <= {20}
    assert sql(redtune.db, "PRAGMA integrity_check") == [("ok",)]
    assert sql(redtune.db, "PRAGMA foreign_key_check") == []
    counts = "SELECT (SELECT total(trial_count) FROM runs) - count(*) FROM trials"
    assert sql(redtune.db, counts) == [(0,)]
    print(f"{KILLS} kills: {len(runs)} runs, {len(imports)} imports, {len(results)} results kept")


def test_a_commands_run_is_its_own(api, redtune):
    def start_command():
        command = redtune.start("tune", "--op", "sum", "--shape", "4096")
        return command, wait_until(lambda: api.get("/v1/runs", state="running")["runs"])[0]

    with timing_held(redtune):
        command, run = start_command()
        with command:
            api.daemon.restart()
            assert run["origin"] == "command" and phase_of(api, run) is None
            api.post(f"/v1/runs/{run['id']}/cancel")
            assert command.wait() != 0

        command, run = start_command()
        with command:
            command.kill()
        assert api.events(run)[-1][1]["state"] == "failed"

        command, run = start_command()
        api.daemon.stop()
        with command:
            command.kill()
        assert redtune.json("runs", run["id"])["state"] == "failed"


def test_shards_depend_on_the_set_of_problems_alone(api, redtune):
    shapes = [f"{n}x{n + 3}x1" for n in range(1, 12)]

    def shards(listed, **fields):
        runs = [api.start(*listed, shard=f"{i}/3", **fields) for i in (1, 2, 3)]
        return [{problem["shape"] for problem in api.problems(run)} for run in runs]

    with timing_held(redtune):
        first = shards(shapes)
        assert sorted(map(len, first)) == [3, 4, 4] and set.union(*first) == set(shapes)
        api.load(row(shapes[4]))
        assert shards(shapes[::-1] + shapes[:2]) == first
        assert shards(shapes, skip_tuned=True) == [each - {shapes[4]} for each in first]
        assert api.start("5", shard="2/2")["state"] == "done"


def test_bench_keeps_history_and_sees_a_regression(api):
    api.load(row("65536", ms=1e-5))
    run = api.run(kind="bench")
    (problem,) = api.problems(run)
    assert run["progress"]["regressed"] == 1 and problem["result"]["change_low"] > 1
    assert problem["result"]["config"] == api.best("65536")["config"]
    assert api.best("65536")["time_ns"] == 10

    config = {"chunk": 32, "threads": 1, "variant": "portable"}
    given = {"op": "sum", "shape": "65536", "config": config}
    (problem,) = api.problems(api.run(kind="bench", problems=[given]))
    assert (problem["result"]["config"], problem["result"]["change"]) == (config, None)
    assert api.get("/v1/results", history="true")["total"] == 3


def test_a_run_whose_problems_all_fail_has_failed(api, redtune):
    with timing_held(redtune):
        run = api.start("100")
        api.daemon.stop()
    sql(redtune.db, "UPDATE problems SET op = 'gone'")
    api.daemon.start()
    ended = api.daemon.wait(run["id"])
    assert ended["state"] == "failed" and "'gone'" in ended["message"]


def test_the_queue_has_a_limit(api, redtune):
    with timing_held(redtune):
        first = api.start("100")
        wait_until(lambda: phase_of(api, first) == "waiting")
        sql(
            redtune.db,
            "WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999)"
            " INSERT INTO runs (uid, kind, origin, state, machine, tolerance, cache, max_threads,"
            " budget_seconds, chunks, threads, seed, exhaustive, created_at)"
            " SELECT i, kind, origin, 'queued', machine, 8, cache, 0, 0, '[]', '[]', 1, 0,"
            " created_at FROM n, runs",
        )
        api.start("100")
        refused = api.post("/v1/runs", {"problems": [{"op": "sum", "shape": 1}]}, 503)
        assert "1000 runs" in refused["error"]["message"]
        api.daemon.stop()
