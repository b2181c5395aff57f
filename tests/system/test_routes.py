"""The routes against their description, and what they refuse."""

import csv
import io
import json
import re

import pytest
from harness import Daemon, Program
from service import OPENAPI, Api, row

SUM = {"op": "sum", "shape": "4096"}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Daemon(Program(tmp_path_factory.mktemp("home"))) as daemon:
        api = Api(daemon)
        api.run("4096", "64x96", op="var_mean")
        yield api


def operations():
    for path, methods in OPENAPI["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), re.sub("{.*}", "1", path), operation


def test_every_route_answers_as_described(api):
    other = api.load(row("4096", op="var_mean_f32"), ISA="neon")["machines"][0]["fingerprint"]
    for method, path, operation in operations():
        if method == "GET" and operation["operationId"] not in ("best", "compare", "getMachine"):
            api.get(path)
    for shape in ("4096", "4100", "7"):
        api.best(shape, "var_mean")
    assert api.get(f"/v1/machines/{other}")["hardware"] is None
    assert api.get("/v1/machines/local")["hardware"]["topology"][0]["type"] == "Machine"
    assert api.get("/v1/compare", other=other)["total"] == 1
    api.post(f"/v1/runs/{api.start(suite='quick', budget_seconds=0)['id']}/cancel")
    api.post("/v1/bundle", next(api.pages()))
    api.post("/v1/prune", {"dry_run": True})
    assert api.post("/v1/backup").startswith(b"SQLite format 3")
    assert api.operations == {operation["operationId"] for *_, operation in operations()}


def test_routes_take_the_described_parameters_and_no_others(api):
    shared = OPENAPI["components"]["parameters"]
    for method, path, operation in operations():
        if path == "/":
            continue
        listed = operation.get("parameters", [])
        listed = [shared[p["$ref"].split("/")[-1]] if "$ref" in p else p for p in listed]
        error = api.call(method, path, status=400, colour="red")["error"]
        assert error["field"] == "colour"
        taken = set(error["message"].split(" takes ")[1].split(", ")) - {"none"}
        assert taken == {p["name"] for p in listed if p["in"] == "query"}, path
        assert ("security" in operation) == (method == "POST")


@pytest.mark.parametrize(
    "body, field, words",
    [
        ({}, "problems", "one of problems, suite and stale"),
        ({"suite": "quick", "problems": [SUM]}, "problems", "exactly one"),
        ({"suite": "slow"}, "suite", "quick"),
        ({"Suite": "quick"}, "Suite", "unknown field 'Suite'"),
        ({"problems": []}, "problems", "at least 1"),
        ({"problems": [SUM, {**SUM, "op": "median"}]}, "problems[1].op", "var_mean"),
        ({"problems": [{**SUM, "dtype": "i8"}]}, "problems[0].dtype", "bf16"),
        ({"problems": [{**SUM, "shape": "4x"}]}, "problems[0].shape", "'4x'"),
        ({"problems": [{**SUM, "size": 1}]}, "problems[0].size", "unknown field"),
        ({"problems": [{"op": "sum"}]}, "problems[0].shape", "missing"),
        ({"problems": [SUM], "cache": "tepid"}, "cache", "warm, cold"),
        ({"problems": [SUM], "tolerance": 0}, "tolerance", "over 0"),
        ({"problems": [SUM], "seed": 2**53}, "seed", "2^53"),
        ({"problems": [SUM], "chunks": [1.5]}, "chunks[0]", "integer"),
        ({"problems": [SUM], "chunks": [1] * 65}, "chunks", "at most 64"),
        ({"problems": [SUM], "threads": [4096]}, "threads", "usable CPUs"),
        ({"problems": [SUM], "budget_seconds": 1e9}, "budget_seconds", "budget"),
        ({"problems": [SUM], "budget_seconds": 1e-9}, "budget_seconds", "too small"),
        ({"problems": [SUM], "shard": "0/2"}, "shard", "from 1 to N"),
        ({"stale": True, "shard": "1/2"}, "shard", "differs between nodes"),
        ('{"suite": "quick", "suite": "full"}', "suite", "twice"),
        ('{"suite": "quick", "tolerance": 1e999}', "tolerance", "number"),
        ('{"suite": "quick"} x', None, "byte 19"),
        ('{"suite": "quick\\u0000x"}', None, "\\u0000"),
        (b'{"suite": "\xff"}', None, "UTF-8"),
        ("[]", None, "must be an object"),
        pytest.param("[" * 100000, None, "16 levels", id="deep"),
    ],
)
def test_a_bad_run_is_refused_by_name(api, body, field, words):
    error = api.post("/v1/runs", body, 400)["error"]
    assert error.get("field") == field
    assert words in error["message"]


def test_limits_are_named(api):
    huge = api.post("/v1/runs", {"problems": [{**SUM, "shape": "1000000x1000000"}]}, 413)["error"]
    assert huge["field"] == "problems[0].shape" and "MiB" in huge["message"]
    many = {"problems": [{"op": "sum", "shape": n + 1} for n in range(10001)]}
    assert "10000" in api.post("/v1/runs", many, 413)["error"]["message"]
    assert "values" in api.post("/v1/runs", "[" + "0," * 1000001, 413)["error"]["message"]


@pytest.mark.parametrize(
    "url, status, words",
    [
        ("/v1/best?op=sum", 400, "'shape' is missing"),
        ("/v1/best?op=median&shape=4", 400, "choose from sum"),
        ("/v1/best?op=sum&shape=4&shape=5", 400, "twice"),
        ("/v1/best?op=sum&shape", 400, "bad shape"),
        ("/v1/best?op=sum&shape=4&tolerance=nan", 400, "bad tolerance"),
        ("/v1/best?op=%FF%1B&shape=4", 400, "\ufffd"),
        ("/v1/best?op=sum&shape=4&machine=m1", 404, "'m1'"),
        ("/v1/results?limit=1001", 400, "1 to 1000"),
        ("/v1/results?sort=id;--", 400, "choose from created_at"),
        ("/v1/results.csv?run=999", 404, "no run 999"),
        ("/v1/runs/999/events", 404, "no run 999"),
        ("/v1/runs/99999999999999999999", 404, "no run"),
        ("/v1/runs/1/trials?problem=2", 404, "no problem 2"),
    ],
)
def test_a_bad_query_is_refused_by_name(api, url, status, words):
    assert words in api.call("GET", url, status=status)["error"]["message"]


def test_unknown_routes_and_methods(api):
    assert api.daemon.get("/v1/runs/1/logs").status == 404
    refused = api.daemon.request("DELETE", "/v1/runs")
    assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD, POST")


def test_numbers_come_back_exactly(api):
    options = {"seed": 2**53 - 1, "tolerance": 8.1 + 0.2, "chunks": [16, 64], "threads": [1]}
    assert options.items() <= api.run("512", **options)["options"].items()


def test_pages_of_trials_make_up_the_whole(api):
    whole = api.get("/v1/runs/1/trials", limit=1000)
    assert whole["total"] == len(whole["trials"]) == api.get("/v1/runs/1")["trials"]
    pages = [api.get("/v1/runs/1/trials", limit=7, offset=n) for n in range(0, whole["total"], 7)]
    assert [trial for page in pages for trial in page["trials"]] == whole["trials"]
    second = api.get("/v1/runs/1/trials", problem=1, limit=1000)["trials"]
    assert second == [trial for trial in whole["trials"] if trial["problem"] == 1]


def test_trial_exports_hold_the_same_trials(api):
    trials = api.get("/v1/runs/1/trials", limit=1000)["trials"]
    table = list(csv.DictReader(io.StringIO(api.get("/v1/trials.csv", run=1).decode())))
    t4 = api.get("/v1/trials.t4.json", run=1)["results"]
    assert len(table) == len(t4) == len(trials)
    for trial, line, entry in zip(trials, table, t4):
        assert (line["verdict"], line["reason"]) == (trial["verdict"], trial["reason"])
        assert json.loads(line["time_ns"] or "null") == trial["time_ns"]
        assert int(line["samples"]) == len(trial["samples_ns"])
        assert trial["config"].items() <= entry["configuration"].items()
        assert entry["times"]["runtimes"] == pytest.approx([n / 1e6 for n in trial["samples_ns"]])
        assert (entry["invalidity"] == "correctness") == (trial["verdict"] == "inaccurate")
    assert api.get("/v1/trials.t4.json", op="max")["results"] == []
    narrowed = api.get("/v1/trials.csv", run=1, shape="64x96").decode().splitlines()[1:]
    assert len(narrowed) == sum(trial["problem"] == 1 for trial in trials)


def test_metrics_count_requests_and_rows(api):
    def read():
        lines = api.get("/metrics").decode().splitlines()
        return {k: float(v) for k, v in (x.rsplit(" ", 1) for x in lines if x[0] != "#")}

    before = read()
    api.best("3")
    after = read()
    requests = 'redtune_http_requests_total{method="GET",route="/v1/best",code="200"}'
    for name in (requests, 'redtune_best_answers_total{source="default"}'):
        assert after[name] == before.get(name, 0) + 1
    assert after["redtune_results"] == api.get("/v1/results")["total"]
