"""The database file: its troubles, its upkeep, and the files of the first release."""

import csv
import os
import resource
import shutil
import signal
import sqlite3
import stat
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from harness import Daemon
from service import FIXTURES, Api, result_rows, row, sql, timing_held

RESULTS = FIXTURES / "results-v1.csv"
NOBODY = 65534


def complaints(redtune, database):
    """What a reader, a writer and the daemon say of a file, which none of them may change."""
    before = database.read_bytes()
    commands = (["export", "--machine", "all"], ["import", RESULTS], ["backup", "copy.db"])
    said = [redtune.run(*command, "--db", database, status=1).stderr for command in commands]
    assert database.read_bytes() == before and not (redtune.home / "copy.db").exists()
    return said


def test_a_reader_creates_nothing_and_a_writer_keeps_it_private(redtune):
    assert redtune.json("best", "--op", "sum", "--shape", "9")["source"] == "default"
    assert not redtune.db.parent.exists()
    odd = redtune.home / "a?b#c%41" / "file:x.db"
    redtune.run("import", RESULTS, "--db", odd)
    assert result_rows(redtune.run("export", "--machine", "all", "--db", odd).stdout)
    assert sorted(path.name for path in odd.parent.iterdir()) == ["file:x.db", "file:x.db-lock"]
    for path in (odd.parent, *odd.parent.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_foreign_newer_and_damaged_files_are_left_alone(redtune, tmp_path):
    text, foreign, newer, damaged = (tmp_path / f"{n}.db" for n in range(4))
    text.write_text("my notes\n" * 100)
    sql(foreign, "CREATE TABLE results (x)")
    for database in (newer, damaged):
        redtune.run("import", RESULTS, "--db", database)
    sql(newer, "PRAGMA user_version = 99")
    with open(damaged, "r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xa5" * (damaged.stat().st_size - 3 * 4096))
    causes = {text: "not a redtune", foreign: "another program", newer: "newer", damaged: "damaged"}
    for database, cause in causes.items():
        assert all(
            cause in said and database.name in said for said in complaints(redtune, database)
        )
    assert not list(tmp_path.glob("[01].db-*"))
    assert "newer" in redtune.run("serve", "--db", newer, status=1).stderr


def test_a_daemon_does_not_write_to_a_schema_that_moved_on(api, redtune):
    sql(redtune.db, "PRAGMA user_version = 99")
    assert "newer" in api.post("/v1/import", RESULTS.read_text(), 500)["error"]["message"]


def test_a_daemon_does_not_write_to_a_deleted_file(api, redtune):
    shutil.rmtree(redtune.db.parent)
    assert "deleted" in api.post("/v1/import", RESULTS.read_text(), 500)["error"]["message"]


@pytest.mark.parametrize("file_mode, folder_mode", [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_database_can_be_read(redtune, file_mode, folder_mode):
    user = {"user": NOBODY} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        database = folder / "kept.db"
        redtune.run("import", RESULTS, "--db", database)
        redtune.path = shutil.copy(redtune.path, folder)
        (folder / "kept.db-lock").unlink()
        database.chmod(file_mode)
        folder.chmod(folder_mode)
        options = dict(cwd=folder, **user)
        exported = redtune.run("export", "--machine", "all", "--db", database, **options)
        assert exported.stdout == RESULTS.read_text()
        assert "read-only" in redtune.run("prune", "--db", database, status=1, **options).stderr
        assert not list(folder.glob("kept.db-*"))


def test_a_full_disk_refuses_writes_and_loses_nothing(redtune):
    # Children inherit the ignored signal, so a write past the limit fails as on a full disk.
    redtune.start = lambda *a, start=redtune.start, **k: start(*a, restore_signals=False, **k)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    with Daemon(redtune) as daemon:
        api = Api(daemon)
        api.load(row("7"))
        with timing_held(redtune):
            run = api.start("4096")
            daemon.wait(run["id"], ["running"])
            limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
            size = Path(f"{redtune.db}-wal").stat().st_size
            resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, limits[1]))
        ended = api.events(run)[-1][1]
        assert ended["state"] == "failed" and "full" in ended["message"]
        assert "full" in api.post("/v1/import", api.file(row("8")), 503)["error"]["message"]
        assert result_rows(api.export()) == [row("1x7x1")]

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
        api.run("4096")
        assert sql(redtune.db, "SELECT state FROM runs ORDER BY id") == [("failed",), ("done",)]
    assert sql(redtune.db, "PRAGMA integrity_check") == [("ok",)]


def test_a_second_daemon_is_refused_under_any_name(daemon, redtune, tmp_path):
    (tmp_path / "link.db").symlink_to(redtune.db)
    for name in (redtune.db, tmp_path / "link.db"):
        refused = redtune.run("serve", "--listen", "127.0.0.1:0", "--db", name, status=1)
        assert "another daemon" in refused.stderr


def test_commands_can_race_to_make_and_fill_a_database(redtune, tmp_path):
    head = redtune.run("export").stdout

    def load(n):
        path = tmp_path / f"{n}.csv"
        path.write_text(head + "".join(row(f"{n + 1}x{i + 1}") + "\n" for i in range(100)))
        redtune.run("export")
        redtune.run("import", path)

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(load, range(12)))
    assert len(result_rows(redtune.run("export").stdout)) == 1200


def test_a_backup_of_a_live_database_is_whole(api, redtune, tmp_path):
    api.run("4096")
    copy = tmp_path / "copy.db"
    redtune.run("backup", copy)
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert redtune.run("export", "--db", copy).stdout == api.export()
    copy.write_bytes(api.post("/v1/backup"))
    assert sql(copy, "SELECT count(*) FROM trials") == [(api.get("/v1/runs/1")["trials"],)]
    for own in (redtune.db, f"{redtune.db}-wal"):
        assert redtune.run("backup", own, status=None).returncode != 0
    assert "in use" in redtune.run("backup", "--db", copy, redtune.db, status=1).stderr
    assert not list(redtune.db.parent.glob("*copy*"))


def test_prune_drops_old_trials_and_keeps_results(api, redtune):
    replaced, current, recent = (api.run(shape) for shape in ("4096", "4096", "512"))
    sql(redtune.db, "UPDATE runs SET finished_at = '2020-01-01T00:00:00.000Z' WHERE id < 3")
    results = api.get("/v1/results", history="true")
    planned = api.post("/v1/prune", {"dry_run": True})
    assert (planned["runs"], planned["trials"]) == (2, replaced["trials"] + current["trials"])
    assert api.post("/v1/prune", {"keep_current": True})["trials"] == replaced["trials"]
    assert api.post("/v1/prune")["trials"] == current["trials"]
    assert sql(redtune.db, "SELECT count(*) FROM trials") == [(recent["trials"],)]
    assert api.get("/v1/runs/1/trials")["total"] == 0
    assert api.get("/v1/results", history="true") == results


def test_the_first_releases_database_still_opens_whole(redtune, tmp_path):
    database = tmp_path / "v1.db"
    with closing(sqlite3.connect(database)) as db:
        db.executescript((FIXTURES / "database-v1.sql").read_text())
    waiting = ExitStack()
    waiting.enter_context(timing_held(redtune))
    with waiting, Daemon(redtune, "--db", database) as daemon:
        api = Api(daemon)
        assert api.export(machine="all") == RESULTS.read_text()
        assert api.get("/v1/results", history="true")["total"] == 8
        with open(FIXTURES / "trials-v1.csv") as frozen:
            lines = csv.DictReader(api.get("/v1/trials.csv").decode().splitlines())
            for old, new in zip(csv.DictReader(frozen), lines, strict=True):
                assert old.items() <= new.items()
        waiting.close()
        assert daemon.wait(4)["state"] == "done"  # it was still queued
        states = [run["state"] for run in api.get("/v1/runs")["runs"]]
        assert states == ["done", "cancelled", "done", "done"]
        assert all(page["entries"] for page in api.pages())
    assert sql(database, "PRAGMA integrity_check") == [("ok",)]


def test_the_first_releases_results_file_and_bundle_still_import(api):
    assert api.post("/v1/bundle", (FIXTURES / "bundle-v1.json").read_bytes())["results"] == 8
    assert api.export(machine="all") == RESULTS.read_text()
    again = api.post("/v1/import", RESULTS.read_text())
    assert again["unchanged"] == again["results"] == len(result_rows(RESULTS.read_text()))
