"""Many nodes, one daemon. A node is a database; its kind of machine is set by its validators."""

import re
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing

import pytest
from harness import PATIENCE, SOURCE, Daemon, Program

NODES, KINDS = 100, 5
BRIEF = ("--budget", "0.3", "--chunks", "256,1024", "--threads", "1")


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """A node with one really tuned result."""
    program = Program(tmp_path_factory.mktemp("node"))
    program.run("tune", "--op", "sum", "--shape", "4096", *BRIEF)
    return program


def test_push_carries_the_evidence_once(node, daemon):
    trials = node.json("runs", 1, "--trials")["trials"]
    first = node.json("push", "--server", daemon.url)
    assert (first["added"], first["trials"]) == (1, len(trials))
    assert "1 already stored" in node.run("push", "--server", daemon.url).stdout
    assert daemon.get("/v1/runs/1/trials").json["trials"] == trials
    assert node.run("export", "--server", daemon.url).stdout == node.run("export").stdout


def test_push_loses_nothing_while_the_daemon_is_down(node, daemon):
    daemon.stop()
    failed = node.run("push", "--server", daemon.url, "--retries", 1, status=1).stderr
    assert "retry 1 of 1" in failed and "push again" in failed
    with node.start("push", "--server", daemon.url, "--retries", 8) as pushing:
        assert "retry 1 of 8" in pushing.stderr.readline()
        daemon.start()
        assert "1 added" in pushing.communicate(timeout=PATIENCE)[0]
    wrong = node.run("push", "--server", daemon.url, env={"REDTUNE_TOKEN": "wrong"}, status=1)
    assert "retry" not in wrong.stderr


def test_export_fetches_the_callers_file_not_the_daemons(node, redtune):
    other_cpu = {"HWLOC_SYNTHETIC": "pack:2 core:3 pu:1"}
    with Daemon(redtune, env=other_cpu) as daemon:
        refused = node.run("export", "--server", daemon.url, status=1)
        assert "no results for this machine" in refused.stderr
        node.run("push", "--server", daemon.url)
        assert node.run("export", "--server", daemon.url).stdout == node.run("export").stdout
        assert "sum_f32" not in daemon.get("/v1/results.csv").text


def simulate_node(original, path, number, model, fingerprint):
    """A copy of a real node's database, as if another host had tuned another shape."""
    with closing(sqlite3.connect(original)) as source, closing(sqlite3.connect(path)) as copy:
        copy.execute("PRAGMA synchronous = OFF")
        source.backup(copy)
        copy.execute("UPDATE machines SET fingerprint = ?", [fingerprint])
        for table in ("validators", "bandwidth", "runs", "problems", "results"):
            copy.execute(f"UPDATE {table} SET machine = ?", [fingerprint])
        copy.execute("UPDATE validators SET value = ? WHERE key = 'CPU_MODEL'", [model])
        copy.execute("UPDATE runs SET uid = ?", [f"{number:032x}"])
        for table in ("problems", "results"):
            copy.execute(f"UPDATE {table} SET shape_length = ?", [5000 + number])
        copy.commit()


def test_a_hundred_nodes_of_five_kinds_push_at_once(node, daemon, tmp_path):
    trials, exported = node.json("runs", 1)["trials"], node.run("export").stdout
    for kind in range(KINDS):
        renamed = re.sub("CPU_MODEL,.*", f"CPU_MODEL,kind {kind}", exported)
        machine = node.json("import", "-", "--db", "kinds.db", stdin=renamed)["machines"][0]
        for number in range(kind, NODES, KINDS):
            path = tmp_path / f"{number}.db"
            simulate_node(node.db, path, number, f"kind {kind}", machine["fingerprint"])

    pushes = [
        node.start("push", "--db", tmp_path / f"{number}.db", "--server", daemon.url)
        for number in range(NODES)
    ]
    for push in pushes:
        out, err = push.communicate(timeout=PATIENCE)
        assert push.returncode == 0 and "1 added" in out, err

    machines = [m for m in daemon.get("/v1/machines").json["machines"] if not m["local"]]
    assert len(machines) == KINDS
    for machine in machines:
        kind = int(machine["validators"]["CPU_MODEL"][-1])
        exported = daemon.get(f"/v1/results.csv?machine={machine['fingerprint']}").text
        lengths = sorted(map(int, re.findall(r"sum_f32,1x(\d+)x1", exported)))
        assert lengths == list(range(5000 + kind, 5000 + NODES, KINDS))
    runs = daemon.get("/v1/runs?limit=1000").json["runs"]
    assert Counter(run["trials"] for run in runs) == {trials: NODES}


def run_array_task(program, url, index, **more):
    """The job script as Slurm would start task `index` of --array=0-1."""
    array = dict(MIN="0", MAX="1", COUNT="2", STEP="1", ID=str(index))
    env = {f"SLURM_ARRAY_TASK_{name}": value for name, value in array.items()}
    env.update(program.env, REDTUNE=str(program.path), TMPDIR=str(program.home), **more)
    command = [SOURCE / "scripts" / "tune-fleet.sbatch", url, "--op", "sum", "--shape", "64,128"]
    return subprocess.run([*command, *BRIEF], env=env, cwd=program.home, timeout=PATIENCE)


def test_the_job_script_keeps_what_it_cannot_push(redtune, daemon):
    spool = redtune.home / "redtune-unpushed"
    assert run_array_task(redtune, daemon.url, 0).returncode == 0
    assert not any(spool.iterdir())
    daemon.stop()
    assert run_array_task(redtune, daemon.url, 1, REDTUNE_RETRIES="0").returncode == 1
    daemon.start()
    (kept,) = spool.iterdir()
    redtune.run("push", "--db", kept, "--server", daemon.url)
    shapes = {result["shape"] for result in daemon.get("/v1/results").json["results"]}
    assert shapes == {"1x64x1", "1x128x1"} and not any(redtune.home.glob("redtune.??????"))
