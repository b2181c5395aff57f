"""Which result is served, and how results come in and go out."""

import copy
import csv
import io
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Daemon, Program, wait_until
from service import Api, result_rows, row, sql, tally


@pytest.fixture
def central(tmp_path):
    with Daemon(Program(tmp_path / "central")) as daemon:
        yield Api(daemon)


def test_best_is_tuned_nearest_or_default(api):
    api.load(row("1x4096x1", chunk=32, ms=0.002))
    tuned, near, far = api.best("4096"), api.best("5000"), api.best("50000")
    assert (tuned["source"], tuned["config"]["chunk"], tuned["time_ns"]) == ("tuned", 32, 2000)
    assert (near["source"], near["nearest_shape"]) == ("nearest", "1x4096x1")
    assert near["config"] == tuned["config"]
    assert far["source"] == api.best("4096", dtype="f64")["source"] == "default"


def test_another_machines_result_is_kept_but_not_used(api):
    here = api.get("/v1/hardware")["validators"]["KERNELS"]
    api.load(row("4096"), KERNELS="r0", ISA="neon")
    old = api.load(row("4096"), KERNELS="r0")["machines"][0]["fingerprint"]
    best = api.best("4096")
    assert best["source"] == "default"
    difference = {"key": "KERNELS", "stored": "r0", "current": here}
    assert best["mismatch"] == {"machine": old, "differences": [difference]}
    assert all(word in best["reason"] for word in difference.values())
    assert api.best("4096", machine=old)["source"] == "tuned"
    assert result_rows(api.export()) == []
    assert api.get("/v1/results", stale="true")["total"] == 2

    retuned = api.run(stale=True)
    assert [p["shape"] for p in api.problems(retuned)] == ["1x4096x1"]
    assert api.best("4096")["source"] == "tuned"
    message = api.run(stale=True)["message"]
    assert message == "nothing is stale under this tolerance, cache mode and thread cap"


def test_other_conditions_are_kept_apart(api, central):
    loose = api.run("4096", tolerance=1000)
    assert api.best("4096")["source"] == api.best("4100")["source"] == "default"
    assert api.best("4096", tolerance=1000)["source"] == "tuned"
    assert api.best("4096", tolerance=1000, cache="cold")["source"] == "default"
    assert result_rows(api.export()) == []
    exported = api.export(tolerance=1000)
    assert exported == api.export(run=loose["id"]) and len(result_rows(exported)) == 1

    central.post("/v1/import", exported)
    assert central.best("4096")["source"] == "default"
    assert central.export(tolerance=1000) == exported


def test_the_database_and_the_daemons_memory_give_one_answer(api, redtune, tmp_path):
    rng = random.Random(7)

    def shape():
        return f"{rng.randint(1, 40)}x{int(2 ** rng.uniform(3, 13))}x{rng.choice([1, 1, 3, 5, 99])}"

    shapes = sorted({shape() for _ in range(1500)})
    api.load(*(row(each, chunk=rng.choice([8, 16, 65536])) for each in shapes))
    # Conditions that are not plain are never held in memory.
    api.load(*result_rows(api.export()), CONDITIONS="tolerance8_cold_threads0")
    sources = set()
    for asked in [shape() for _ in range(300)] + shapes[:20]:
        url = f"/v1/best?op=sum&shape={asked}"
        warm, cold = (api.daemon.get(f"{url}&cache={mode}").json for mode in ("warm", "cold"))
        assert all(warm[key] == cold[key] for key in ("source", "config", "nearest_shape")), asked
        sources.add(warm["source"])
    assert sources == {"tuned", "nearest", "default"}

    api.load(row(shapes[0], chunk=24, ms=0.5))
    assert api.best(shapes[0])["config"]["chunk"] == 24
    for _ in range(200):
        api.daemon.get(url)
    (tmp_path / "new.csv").write_text(api.file(row(shapes[0], chunk=48, ms=0.25)))
    redtune.run("import", tmp_path / "new.csv")
    assert api.best(shapes[0])["config"]["chunk"] == 48


def test_an_import_wins_only_if_faster_and_a_new_tuning_always(api):
    assert tally(api.load(row("4096", 16, 2e-5))) == {"added": 1}
    assert tally(api.load(row("4096", 16, 2e-5))) == {"unchanged": 1}
    assert tally(api.load(row("4096", 32, 3e-5))) == {"kept_as_history": 1}
    assert tally(api.load(row("4096", 24, 1e-5))) == {"replaced": 1}
    assert api.best("4096")["config"]["chunk"] == 24
    api.run("4096")
    assert api.best("4096")["time_ns"] > 10
    assert tally(api.load(row("4096", 24, 1e-5))) == {"unchanged": 1}
    assert tally(api.post("/v1/import", api.export())) == {"unchanged": 1}
    history = api.get("/v1/results", op="sum", dtype="f32", shape="4096", history="true")["results"]
    assert [(r["kind"], r["current"]) for r in history] == [("tune", True)] + [
        ("import", False)
    ] * 3


def test_a_broken_file_changes_nothing(api):
    text = api.file(row("1"), row("2"), "sum_f32,3,fast,1", ISA="neon")
    error = api.post("/v1/import", text, 400)["error"]
    assert f"line {len(text.splitlines())}" in error["message"] and "'fast'" in error["message"]
    assert api.get("/v1/results", history="true")["total"] == 0
    assert api.get("/v1/machines")["total"] == 1
    unclear = api.file(row("1"), CONDITIONS="loose")
    assert "CONDITIONS" in api.post("/v1/import", unclear, 400)["error"]["message"]
    api.post("/v1/import", "", 400)


def test_an_export_imported_elsewhere_exports_the_same(api, central):
    api.run("300")
    kinds = ["sum_f32", "sum_bf16", "max_f64"]
    api.load(*(row(f"{n % 7 + 1}x{n}", 16, 1 / n, kinds[n % 3]) for n in range(1, 6001)))
    api.load(row("9", op="mine_f32"), ISA="neon", PLUGIN_MINE="hash_5e10")
    api.load(row("10", op="mine_f32"), ISA="neon", PLUGIN_MINE="hash_abcd")
    everything = api.export(machine="all")
    assert len(set(result_rows(everything))) == len(result_rows(everything)) == 6003
    central.post("/v1/import", everything)
    assert central.export(machine="all") == everything
    assert central.export() == api.export()
    wanted = [line for line in result_rows(api.export()) if line.startswith("sum_bf16")]
    assert result_rows(api.export(op="sum", dtype="bf16")) == wanted


def test_lists_sort_filter_and_page(api):
    api.load(*(row(f"{n}", 16, (n * 37 % 101 + 1) / 1000) for n in range(1, 301)))
    api.load(row("77x5", op="max_f16"), ISA="neon")
    api.run("1000")

    def listed(key, **query):
        return [result[key] for result in api.daemon.get(url(**query)).json["results"]]

    def url(**query):
        return "/v1/results?" + "&".join(f"{k}={v}" for k, v in {"limit": 1000, **query}.items())

    times = listed("time_ns", sort="time_ns")
    assert len(times) == 302 and times == sorted(times)
    assert listed("time_ns", sort="time_ns", order="desc", offset=5, limit=9) == times[::-1][5:14]
    assert listed("kind")[0] == "tune"
    for order in ("asc", "desc"):
        assert listed("kind", sort="speedup", order=order)[0] == "tune"
    assert listed("shape", sort="problem")[:3] == ["77x5x1", "1x1x1", "1x2x1"]
    assert listed("shape", search="MAX+77x") == listed("shape", stale=1) == ["77x5x1"]
    assert listed("shape", search="%25") == []
    assert api.get("/v1/results", machine="local", limit=1)["total"] == 301
    sample = listed("bytes", sort="bytes", sample="true", limit=50)
    assert 35 <= len(sample) <= 50 and sample[0] < 150 and sample[-1] > 1050


def test_a_bundle_carries_the_evidence_once(api, central):
    api.run("4096", "512")
    api.run("4096")
    api.run(kind="bench")
    api.load(*(row(f"2x{n}") for n in range(1, 1500)), ISA="neon")
    pages = [api.daemon.get("/v1/bundle").json]
    pages.append(api.daemon.get(f"/v1/bundle?after={pages[0]['next']}").json)
    assert pages[1]["next"] is None
    for page in reversed(pages):
        assert central.post("/v1/bundle", page)["unchanged"] == 0
    for page in pages:
        assert tally(central.post("/v1/bundle", page)) == {"unchanged": len(page["entries"])}
    assert central.export(machine="all") == api.export(machine="all")
    for path in ("/v1/trials.csv", "/v1/trials.t4.json", "/v1/hardware"):
        assert central.daemon.get(path).body == api.daemon.get(path).body
    assert {**central.best("4096"), "result": 0} == {**api.best("4096"), "result": 0}


def disguise(page, uid, model, central):
    """The page as a node with that CPU would have sent it."""
    page = copy.deepcopy(page)
    page["machines"][0]["validators"]["CPU_MODEL"] = model
    fingerprint = central.load(CPU_MODEL=model)["machines"][0]["fingerprint"]
    for entry in page["entries"]:
        entry["run"]["uid"] = uid
        entry["result"]["machine"] = fingerprint
    return page


def test_identical_hosts_pool_and_the_newest_timing_is_served(api, central):
    api.run("4096")
    (page,) = api.pages()
    pages = [disguise(page, f"node{n}", f"kind {n % 3}", central) for n in range(12)]
    for n, each in enumerate(pages):
        each["entries"][0]["result"].update(created_at=f"2026-01-{n + 10}T00:00:00.000Z")
        each["entries"][0]["result"].update(time_ns=100 + n)
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda each: central.post("/v1/bundle", each), reversed(pages)))
    for n in (9, 10, 11):
        machine = pages[n]["entries"][0]["result"]["machine"]
        assert central.best("4096", machine=machine)["time_ns"] == 100 + n
        assert central.get("/v1/results", machine=machine, history="true")["total"] == 4
        assert central.get(f"/v1/machines/{machine}")["hardware"]["pus"] >= 1
    assert central.best("4096")["source"] == "default"


def test_a_bundle_is_checked_whole_and_its_text_stays_text(api, central):
    api.run("4096", "512")
    (page,) = api.pages()
    for key, value in [
        ("machine", "m0000000000000000"),
        ("op", "=cmd()"),
        ("op", "mine"),
        ("config", {"chunk": 1, "threads": 1, "variant": "a,b"}),
        ("created_at", "=1+1"),
        ("kind", "import"),
        ("time_ns", 1e-300),
    ]:
        broken = copy.deepcopy(page)
        broken["entries"][1]["result"][key] = value
        assert central.post("/v1/bundle", broken, 400)["error"]["field"].startswith("entries[1]")
    assert central.get("/v1/runs")["total"] == 0

    reasons = ["=1+1", ' "@x', "a;-1\r\n+2", 'b",=1']
    for trial, reason in zip(page["entries"][0]["trials"], reasons):
        trial["reason"] = reason
    central.post("/v1/bundle", json.dumps(page))
    table = csv.DictReader(io.StringIO(central.get("/v1/trials.csv").decode()))
    assert [line["reason"] for line in table][:4] == ["'=1+1", " \"'@x", "a;'-1  +2", 'b",=1']


def test_a_slow_download_holds_no_snapshot(api, redtune):
    api.load(*(row(f"{n}") for n in range(1, 20001)))
    connection = api.daemon.connect()
    connection.request("GET", "/v1/results.csv")
    response = connection.getresponse()
    start = response.read(100)
    wait_until(lambda: sql(redtune.db, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0)
    assert len(result_rows((start + response.read()).decode())) == 20000
    connection.close()
