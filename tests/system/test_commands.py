"""The commands, on a database of their own and through a daemon."""

import csv
import fcntl
import http.server
import io
import json
import os
import pty
import re
import signal
import stat
import subprocess
import threading

import pytest
from harness import PATIENCE, SOURCE, Daemon, Program, find_program, wait_until

SUM = ("--op", "sum", "--dtype", "f32", "--shape", "65536")
BRIEF = ("--budget", "0.3", "--chunks", "256,1024", "--threads", "1")


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A daemon whose database has one finished run. Tests leave it as it is."""
    program = Program(tmp_path_factory.mktemp("tuned"))
    program.table = program.run("tune", *SUM, *BRIEF).stdout
    with Daemon(program) as daemon:
        yield daemon


def commands_of(program):
    return re.findall(r"^  ([a-z]+)  ", program.run("--help").stdout, re.M)


def options_of(program, command):
    return re.findall(r"^  (?:-., )?(--[a-z-]+)", program.run(command, "--help").stdout, re.M)


def test_the_main_job_survives_a_restart(redtune):
    with Daemon(redtune) as daemon:
        query = "/v1/best?op=var_mean&dtype=f32&shape=8x8192"
        assert daemon.get(query).json["source"] == "default"
        run = daemon.tune("var_mean f32 8x8192", budget_seconds=0.5)
        assert run["state"] == "done" and run["trials"] > 1
        best = daemon.get(query).json
        assert best["source"] == "tuned" and best["time_ns"] > 0 and best["error"] <= 8
        exported = daemon.get("/v1/results.csv").text
        config = "chunk{chunk}_threads{threads}_{variant}".format(**best["config"])
        assert f"\nvar_mean_f32,8x8192x1,{config}," in exported
        trials = daemon.get("/v1/trials.csv").text
        assert len(list(csv.DictReader(io.StringIO(trials)))) == run["trials"]

        daemon.restart()
        assert daemon.get(query).json == best
        assert daemon.get(f"/v1/runs/{run['id']}").json == run
        assert daemon.get("/v1/results.csv").text == exported
    assert redtune.json("best", "--op", "var_mean", "--shape", "8x8192") == best
    assert redtune.run("export").stdout == exported
    assert redtune.run("export", "--format", "trials").stdout == trials


@pytest.mark.parametrize(
    "command, route",
    [
        (("hw",), "/v1/hardware"),
        (("kernels",), None),
        (("machines",), "/v1/machines"),
        (("machines", "this"), "/v1/machines/local"),
        (("runs",), "/v1/runs"),
        (("runs", "1"), "/v1/runs/1"),
        (("runs", "1", "--trials"), "/v1/runs/1/trials"),
        (("runs", "1", "--follow"), "/v1/runs/1"),
        (("results", "--op", "sum"), "/v1/results?op=sum"),
        (("best", *SUM), "/v1/best?op=sum&shape=65536"),
        (("best", "--op", "max", "--shape", "7x9"), "/v1/best?op=max&shape=7x9"),
        (("export",), "/v1/results.csv"),
        (("export", "--format", "t4"), "/v1/trials.t4.json"),
        (("prune", "--dry-run"), None),
    ],
)
def test_local_and_remote_print_the_same(tuned, command, route):
    run, remote = tuned.program.run, ("--server", tuned.url)
    assert run(*command).stdout == run(*command, *remote).stdout != ""
    if route:
        assert run(*command, "--json").stdout.strip() == tuned.get(route).text.strip()


def test_tables_say_what_won_and_why_the_rest_lost(tuned):
    program = tuned.program
    config = program.json("best", *SUM)["config"]
    row = r"sum f32 1x65536x1 +{chunk} +{threads} +{variant} +[\d.]+ .s".format(**config)
    assert re.search(row, program.table)
    shown = program.run("runs", 1).stdout
    assert re.search(r"variant +chunk +error +1 thread", shown) and re.search(r".s +\*", shown)
    for trial in program.json("runs", 1, "--trials")["trials"]:
        name = "chunk{chunk}_threads{threads}_{variant}".format(**trial["config"])
        if trial["time_ns"] is None:
            name = ""  # those that lost alike share a line
        assert re.search(f"{name} .*{trial['verdict']} *{re.escape(trial['reason'])}", shown)


@pytest.mark.parametrize(
    "arguments, said",
    [
        ("frob", ["'frob'", "tune, best"]),
        ("tune", ["--suite"]),
        ("tune --frob", ["'--frob'", "--shape"]),
        ("tune -z", ["'-z'"]),
        ("tune --op", ["--op needs a value"]),
        ("tune --op sum", ["--shape"]),
        ("tune --op frob --shape 8", ["'frob'", "var_mean"]),
        ("tune --op sum --dtype i7 --shape 8", ["'i7'", "bf16"]),
        ("tune --op sum --shape 8y9", ["'8y9'", "OUTERxLENGTHxINNER"]),
        ("tune --suite frob", ["'frob'", "quick"]),
        ("tune --suite quick --op sum", ["one way"]),
        ("tune --suite quick --budget soon", ["--budget", "'soon'"]),
        ("tune --suite quick --budget -1", ["--budget"]),
        ("tune --suite quick --cache tepid", ["'tepid'", "warm|cold"]),
        ("tune --suite quick --chunks 1,,2", ["--chunks"]),
        ("tune --suite quick --shard 3/2", ["--shard"]),
        ("tune --suite quick --seed 1 --seed 2", ["twice"]),
        ("tune --suite quick --detach", ["--server"]),
        ("bench --op sum --shape 8 --config fast", ["'fast'"]),
        ("best --op sum", ["--shape"]),
        ("hw --json=yes", ["takes no value"]),
        ("hw extra", ["'extra'"]),
        ("hw --db a --server 127.0.0.1:1", ["not both"]),
        ("hw --server ftp://127.0.0.1", ["http://"]),
        ("runs first", ["'first'"]),
        ("import", ["FILE"]),
        ("push", ["--server"]),
        ("serve --listen nowhere", ["HOST:PORT"]),
        ("serve --tls-key key", ["--tls-cert"]),
        ("serve --max-streams 0", ["--max-streams"]),
    ],
)
def test_a_usage_error_names_the_cause(tuned, arguments, said):
    refused = tuned.program.run(*arguments.split(), status=2)
    assert refused.stdout == "" and all(words in refused.stderr for words in said), refused.stderr


def test_failures_exit_with_1(tuned):
    def complaint(*arguments, **options):
        return tuned.program.run(*arguments, status=1, **options).stderr

    assert "99" in complaint("runs", 99)
    assert "memory" in complaint("tune", "--op", "sum", "--shape", "1000000x100000000")
    assert "missing.csv" in complaint("import", "missing.csv")
    assert "token" in complaint("prune", "--server", tuned.url, env={"REDTUNE_TOKEN": "wrong"})
    with open("/dev/full", "w") as full:
        assert "No space" in complaint("hw", stdout=full)
    assert tuned.get("/v1/runs").json["total"] == 1


def test_an_export_never_spoils_a_file(tuned, tmp_path):
    run, output = tuned.program.run, tmp_path / "results.csv"
    run("export", "-o", output)
    whole = output.read_text()
    run("export", "-o", output, "--op", "not an op", status=2)
    run("export", "-o", output, "--db", "mistyped.db", status=1)
    assert output.read_text() == whole and os.listdir(tmp_path) == ["results.csv"]
    for command in ("export", "backup"):
        assert "destroy" in run(command, "-o", tuned.program.db, status=2).stderr


def test_import_is_all_or_nothing_across_files(tuned, redtune):
    exported = tuned.program.run("export").stdout
    (redtune.home / "good.csv").write_text(exported)
    (redtune.home / "bad.csv").write_text(exported + "sum_f32,1x8x1,nonsense,1\n")
    refused = redtune.run("import", "good.csv", "bad.csv", status=1)
    assert f"bad.csv: line {exported.count(chr(10)) + 1}" in refused.stderr
    assert redtune.json("results")["total"] == 0
    assert "1 added" in redtune.run("import", "-", stdin=exported).stdout
    assert redtune.json("import", "good.csv")["unchanged"] == 1
    assert redtune.run("export").stdout == exported


def test_stale_results_are_explained_and_retuned(tuned, redtune):
    old = re.sub("(?m)^(Validator,KERNELS),.*", r"\1,ancient", tuned.program.run("export").stdout)
    assert "ancient" in redtune.run("import", "-", stdin=old).stdout
    assert re.search("KERNELS +ancient", redtune.run("best", *SUM).stdout)
    redtune.run("tune", "--stale", *BRIEF)
    assert redtune.json("best", *SUM)["source"] == "tuned"


@pytest.mark.parametrize("remote", [False, True])
def test_a_backup_is_a_private_database(tuned, tmp_path, remote):
    run, copy = tuned.program.run, tmp_path / "copy.db"
    run("backup", copy, *(("--server", tuned.url) if remote else ()))
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert run("runs", 1, "--db", copy).stdout == run("runs", 1).stdout
    assert tuned.program.json("prune", "--db", copy, "--older-than", 0)["trials"] > 1
    assert "No trials" in run("runs", 1, "--db", copy).stdout
    assert run("export", "--db", copy).stdout == run("export").stdout


def test_bench_fails_on_a_regression(tuned, redtune):
    impossibly_fast = re.sub(r"[\d.e-]+\n$", "0.000001\n", tuned.program.run("export").stdout)
    redtune.run("import", "-", stdin=impossibly_fast)
    assert "REGRESSED" in redtune.run("bench", "--budget", 0.5, status=1).stdout


def test_shards_of_a_file_cover_it_once(daemon):
    listed = "".join(f"sum_f32,1x{length}x1\n" for length in range(100, 107)) * 2
    shapes = []
    with open(daemon.program.env["REDTUNE_LOCK"], "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for share in ("1/3", "2/3", "3/3"):
            options = ("--from", "-", "--shard", share, "--detach", "--server", daemon.url)
            run = daemon.program.json("tune", *options, stdin=listed)
            shapes += [
                p["shape"] for p in daemon.get(f"/v1/runs/{run['id']}/problems").json["problems"]
            ]
            assert (
                "cancelled"
                in daemon.program.run("cancel", run["id"], "--server", daemon.url).stdout
            )
    assert sorted(shapes) == [f"1x{length}x1" for length in range(100, 107)]


@pytest.mark.parametrize("remote", [False, True])
def test_ctrl_c_keeps_what_was_finished(daemon, remote):
    shapes = ",".join(str(4096 + i) for i in range(200))
    where = ("--server", daemon.url) if remote else ()
    with daemon.program.start("tune", "--op", "sum", "--shape", shapes, *BRIEF, *where) as tuning:
        assert any(line.startswith("[1/200]") for line in tuning.stderr)
        tuning.send_signal(signal.SIGINT)
        table, _ = tuning.communicate(timeout=PATIENCE)
    assert tuning.returncode == 1 and "sum f32 1x4096x1" in table and "cancelled" in table
    assert daemon.get("/v1/runs/1").json["state"] == "cancelled"
    assert daemon.get("/v1/best?op=sum&shape=4096").json["source"] == "tuned"


def test_a_terminal_gets_a_bar_and_a_restart_is_ridden_out(daemon):
    reader, terminal = pty.openpty()
    arguments = ("tune", *SUM, *BRIEF, "--server", daemon.url, "--json")
    with open(daemon.program.env["REDTUNE_LOCK"], "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        tuning = daemon.program.start(*arguments, stderr=terminal, env={"TERM": "xterm"})
        os.close(terminal)
        screen = b""
        while b"waiting for another tuner" not in screen:
            screen += os.read(reader, 4096)
        daemon.restart()
    assert json.loads(tuning.communicate(timeout=PATIENCE)[0])["state"] == "done"
    assert re.search(rb"\r\[[#.]+\] +\d+% +0/1 +ETA \d", screen)
    os.close(reader)


def test_quick_start_queues_the_suite_only_on_an_untuned_machine(tuned, redtune):
    with open(redtune.env["REDTUNE_LOCK"], "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with Daemon(redtune, "--quick-start") as daemon:
            wait_until(lambda: daemon.log.count("Run 1:") == 1)
            daemon.restart()
            wait_until(lambda: daemon.log.count("Run 1:") == 2)
        assert [run["suite"] for run in redtune.json("runs")["runs"]] == ["quick"]
    redtune.run("import", "-", "--db", "full.db", stdin=tuned.program.run("export").stdout)
    with Daemon(redtune, "--quick-start", "--db", "full.db"):
        pass
    assert redtune.json("runs", "--db", "full.db")["total"] == 0


def test_another_server_gets_no_token_and_cannot_drive_the_terminal(redtune):
    seen = []

    class Stranger(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"cpu_model":"\\u001b[2Jchip","validators":[1],"caches":7}')

    unset = {"REDTUNE_TOKEN": None}
    with Daemon(redtune, env=unset) as crashed:
        crashed.stop(signal.SIGKILL)
    with http.server.HTTPServer(("127.0.0.1", crashed.port), Stranger) as server:
        threading.Thread(target=server.handle_request).start()
        shown = redtune.run("hw", "--server", crashed.url, env=unset).stdout
    assert "?[2Jchip" in shown and seen == [None]


def test_the_manual_and_the_completion_know_every_option(redtune):
    def complete(*words):
        script = f"""source {SOURCE}/src/cli/completion/redtune.bash
            COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _redtune "$1" "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}" """
        command = ["bash", "-c", script, "-", find_program(), *words]
        return subprocess.check_output(command, env=redtune.env, text=True).split()

    assert re.fullmatch(r"redtune \d+\.\d+\.\d+\n", redtune.run("--version").stdout)
    man = redtune.run("help", "--man").stdout.replace("\\-", "-")
    docs = "".join((SOURCE / "docs" / name).read_text() for name in ("cli.md", "operations.md"))
    commands = commands_of(redtune)
    assert len(commands) > 10 and complete("")[2:] == commands
    for command in commands[:-1]:
        options = options_of(redtune, command)
        assert complete(command, "--")[1:] == options
        assert f"redtune {command}" in man and f"`{command}" in docs
        assert [option for option in options if option not in man or option not in docs] == []
    assert complete("tune", "--cache", "") == ["warm", "cold"]
    assert complete("best", "--op", "va") == ["var_mean"]


def test_no_command_overwrites_another_database(tuned, redtune):
    for command, status in (("export", 2), ("backup", 1)):
        refused = redtune.run(command, "--server", tuned.url, "-o", tuned.program.db, status=status)
        assert "destroy" in refused.stderr
    for _ in range(2):
        redtune.run("backup", "--server", tuned.url, "idle.db")
    assert "destroy" in redtune.run("export", "-o", "idle.db", status=2).stderr
    assert redtune.json("results", "--db", "idle.db")["total"] == 1


def test_another_machine_gets_no_result_and_loses_no_file(tuned, redtune):
    exported = tuned.program.run("export").stdout
    redtune.run("import", "-", stdin=re.sub("(?m)^(Validator,KERNELS),.*", r"\1,old", exported))
    (redtune.home / "good.csv").write_text(exported)
    assert "KERNELS is 'old'" in redtune.run("export", "-o", "good.csv", status=1).stderr
    assert (redtune.home / "good.csv").read_text() == exported
    assert "KERNELS is 'old'" in redtune.run("export").stderr
    assert "nothing was timed" in redtune.run("bench", status=1).stderr
    assert "typo.db" in redtune.run("bench", "--db", "typo.db", status=1).stderr

    assert "REDTUNE_ISA" in redtune.run("hw", env={"REDTUNE_ISA": "sse9"}, status=2).stderr
    if redtune.json("hw")["validators"]["ISA"] != "portable":
        ask = ("best", *SUM, "--server", tuned.url)
        other = {"REDTUNE_ISA": "portable"}
        assert "no results for this machine" in redtune.run(*ask, env=other, status=1).stderr
        assert redtune.json(*ask, "--machine", "local", env=other)["source"] == "tuned"


def test_an_edited_row_is_held_to_what_the_library_would_say(tuned, redtune):
    exported = tuned.program.run("export").stdout
    edited = exported + "sum_f32,64,chunk256_threads1_avx3,1\n"
    assert "no variant 'avx3'" in redtune.run("import", "-", stdin=edited, status=1).stderr
    redtune.run("import", "-", stdin=re.sub(r"chunk\d+", "chunk65536", exported))
    assert "over the tolerance" in redtune.run("best", *SUM).stdout
