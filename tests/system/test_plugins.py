"""Users' own kernels, good and bad, through the built program."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import SOURCE, Daemon, wait_until

EXAMPLE = SOURCE / "examples/plugins/openmp_sum.c"
FAULTY = SOURCE / "tests/plugins/faulty.c"
SLOW, FAST, CRASHES, HANGS = 1, 2, 3, 11  # chunks of the faulty plug-in


def build(source, target, *flags):
    target.parent.mkdir(exist_ok=True)
    include = f"-I{SOURCE}/src/include"
    subprocess.run(
        ["cc", "-O2", "-shared", "-fPIC", include, *flags, source, "-o", target], check=True
    )
    return target


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return build(EXAMPLE, tmp_path_factory.mktemp("example") / "openmp_sum.so", "-fopenmp")


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    return build(FAULTY, tmp_path_factory.mktemp("faulty") / "faulty.so")


def tune(redtune, plugin, name, *more, shape=4096, **options):
    problem = ("--plugin", plugin, "--op", name, "--shape", shape, "--threads", 1)
    return redtune.run("tune", *problem, *more, **options)


def trials_by_chunk(redtune):
    trials = redtune.json("runs", 1, "--trials")["trials"]
    return {t["config"]["chunk"]: t for t in trials if t["config"]["threads"] == 1}


def has_loaded(pid, plugin):
    try:
        return str(plugin) in Path(f"/proc/{pid}/maps").read_text()
    except OSError:
        return False


def test_the_example_is_tuned_stored_and_exported_under_its_own_name(redtune, example):
    tune(redtune, example, "openmp_sum")
    trials = trials_by_chunk(redtune)
    assert trials[4096]["verdict"] == "inaccurate"
    assert trials[16]["error"] < 8 < trials[4096]["error"]
    best = redtune.json("best", "--op", "openmp_sum", "--shape", 4096)
    assert best["source"] == "tuned" and best["error"] <= 8
    assert redtune.json("best", "--op", "sum", "--shape", 4096)["source"] == "default"
    exported = redtune.run("export").stdout
    assert "Validator,PLUGIN_OPENMP_SUM," in exported and "\nopenmp_sum_f32,1x4096x1," in exported
    assert redtune.json("bench", "--plugin", example, status=None)["progress"]["failed"] == 0


def test_a_thread_limit_does_not_falsify_the_trials(redtune, faulty):
    tune(redtune, faulty, "faulty", "--chunks", FAST, env={"OMP_THREAD_LIMIT": 1})
    assert trials_by_chunk(redtune)[FAST]["verdict"] == "winner"


def test_each_fault_costs_one_trial_and_is_named(redtune, faulty):
    done = tune(redtune, faulty, "faulty", "--json", shape="5000x60")
    assert json.loads(done.stdout)["state"] == "done"
    assert "chatter" in done.stderr
    expected = {
        CRASHES: ("failed", "crashed: Segmentation fault"),
        4: ("failed", "exited with status 3"),
        5: ("failed", "wrong answer on normal data"),
        6: ("failed", "missing answer"),
        7: ("failed", "refused: not ?[1mtoday"),
        8: ("failed", "crashed"),
        9: ("inaccurate", "the tolerance is 8"),
        10: ("failed", "missing answer"),
        HANGS: ("failed", "hung"),
    }
    trials = trials_by_chunk(redtune)
    for chunk, (verdict, reason) in expected.items():
        assert trials[chunk]["verdict"] == verdict and reason in trials[chunk]["reason"]
    assert "winner" in (trials[FAST]["verdict"], trials[SLOW]["verdict"])


def test_a_default_that_crashes_leaves_a_winner_without_a_speedup(redtune, tmp_path):
    plugin = build(FAULTY, tmp_path / "crash.so", f"-DDEFAULT_CHUNK={CRASHES}")
    assert "default config is ruled out" in tune(redtune, plugin, "faulty", "--chunks", FAST).stdout
    best = redtune.json("best", "--op", "faulty", "--shape", 4096)
    assert best["config"]["chunk"] == FAST and best["speedup"] is None


def test_the_run_goes_on_after_a_kernel_that_never_works(redtune, example):
    done = tune(redtune, example, "openmp_sum,sum", "--budget", 0.1, shape="2x64x2", status=1)
    assert "only rows are supported" in done.stdout + done.stderr
    assert redtune.json("best", "--op", "sum", "--shape", "2x64x2")["source"] == "tuned"


def test_when_nothing_is_accurate_the_message_gives_a_tolerance_that_works(redtune, tmp_path):
    plugin = build(FAULTY, tmp_path / "sloppy.so", "-DDEFAULT_CHUNK=9")
    done = tune(redtune, plugin, "faulty", "--chunks", 9, status=1)
    tolerance = (done.stdout + done.stderr).split("--tolerance ")[1].split()[0]
    tune(redtune, plugin, "faulty", "--chunks", 9, "--tolerance", tolerance)
    assert "faulty_f32" not in redtune.run("export").stdout


@pytest.mark.parametrize(
    "flag, message",
    [
        ("-DDECLARED_VERSION=99", "version 99"),
        ('-DNAME="sum"', "built-in"),
        ('-DNAME="=SUM(A1)"', "its name must be"),
        ('-DOP="median"', "unknown op 'median'"),
        ("-DDEFAULT_CHUNK=500", "no chunk 500"),
        ("-DCRASH_ON_LOAD", "while loading, it crashed"),
        ("-Dredtune_plugin_info=something_else", "does not define redtune_plugin_info"),
    ],
)
def test_a_bad_declaration_is_refused_with_its_cause(redtune, tmp_path, flag, message):
    done = tune(redtune, build(FAULTY, tmp_path / "bad.so", flag), "faulty", status=None)
    assert done.returncode in (1, 2) and "bad.so" in done.stderr and message in done.stderr


def test_mistaken_arguments_are_named(redtune, example):
    assert "No such file" in tune(redtune, "missing.so", "x", status=None).stderr
    assert "cannot load it" in tune(redtune, EXAMPLE, "x", status=None).stderr
    assert "group_norm, openmp_sum" in tune(redtune, example, "openmp", status=2).stderr
    assert "computes f32" in tune(redtune, example, "openmp_sum", "--dtype", "f64", status=2).stderr
    assert "no chunk 33" in tune(redtune, example, "openmp_sum", "--chunks", 33, status=2).stderr


def test_a_rebuilt_plugin_makes_its_results_stale(redtune, example, tmp_path):
    tune(redtune, example, "openmp_sum", "--budget", 0.1)
    rebuilt = build(EXAMPLE, tmp_path / "openmp_sum.so", "-fopenmp", "-O1")
    query = ("best", "--op", "openmp_sum", "--shape", 4096, "--plugin")
    assert redtune.json(*query, example)["source"] == "tuned"
    assert redtune.json(*query, rebuilt)["source"] == "default"
    redtune.run("tune", "--stale", "--plugin", rebuilt, "--budget", 0.1)
    assert redtune.json(*query, rebuilt)["source"] == "tuned"


def test_a_daemon_tunes_its_folder_and_loads_nothing_itself(redtune, example, tmp_path):
    (tmp_path / "plugins").mkdir()
    copy = Path(shutil.copy(example, tmp_path / "plugins"))
    (tmp_path / "plugins/README").write_text("not a plug-in")
    with Daemon(redtune, "--plugin", copy.parent) as daemon:
        assert daemon.tune("openmp_sum f32 4096", budget_seconds=0.1)["state"] == "done"
        assert not has_loaded(daemon.process.pid, copy)
        by_path = {"problems": [{"op": str(copy), "shape": "64"}]}
        assert daemon.post("/v1/runs", by_path).status == 400

        build(EXAMPLE, copy, "-fopenmp", "-O1")
        run = daemon.tune("openmp_sum f32 4096")
        assert "has changed" in daemon.get(f"/v1/runs/{run['id']}/problems").text


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_a_hung_worker_ends_with_its_run_or_its_parent(redtune, faulty, ending):
    def workers():
        return [entry for entry in Path("/proc").glob("[0-9]*") if has_loaded(entry.name, faulty)]

    with Daemon(redtune, "--plugin", faulty) as daemon:
        body = {"problems": [{"op": "faulty", "shape": "4096"}], "chunks": [HANGS]}
        run = daemon.post("/v1/runs", body).json
        wait_until(workers)
        if ending == "cancel":
            daemon.post(f"/v1/runs/{run['id']}/cancel")
            assert daemon.wait(run["id"])["state"] == "cancelled"
        else:
            daemon.stop(signal.SIGKILL)
        wait_until(lambda: not workers())
