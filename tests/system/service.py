"""Helpers for the tests of the routes and the database."""

import contextlib
import fcntl
import json
import sqlite3
from urllib.parse import urlencode, urlsplit

import jsonschema
from harness import SOURCE

OPENAPI = json.loads((SOURCE / "src/server/openapi.json").read_text())
FIXTURES = SOURCE / "tests/fixtures"
QUICK = {"budget_seconds": 0.05}


def operation_of(method, url):
    parts = urlsplit(url).path.split("/")
    for template, operations in OPENAPI["paths"].items():
        wanted = template.split("/")
        if len(wanted) == len(parts) and all(w == p or "{" in w for w, p in zip(wanted, parts)):
            return operations[method.lower()]
    raise AssertionError(f"{url} is not in openapi.json")


def validate(value, schema):
    jsonschema.Draft202012Validator({**schema, "components": OPENAPI["components"]}).validate(value)


class Api:
    """A daemon's routes. Every answer is held to openapi.json."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.operations = set()

    def call(self, method, path, body=None, status=200, **query):
        """JSON parsed, and anything else as bytes."""
        url = f"{path}?{urlencode(query)}" if query else path
        response = self.daemon.request(method, url, body)
        assert response.status == status, response.text
        operation = operation_of(method, url)
        described = OPENAPI["components"]["responses"]["Error"]
        if status < 400:
            described = operation["responses"][str(status)]
            self.operations.add(operation["operationId"])
        kind = response.headers.get_content_type()
        schema = described["content"][kind]["schema"]
        if kind != "application/json":
            return response.body
        validate(response.json, schema)
        return response.json

    def get(self, path, **query):
        return self.call("GET", path, **query)

    def post(self, path, body=None, status=200):
        return self.call("POST", path, body, status)

    def best(self, shape, op="sum", **query):
        return self.get("/v1/best", op=op, shape=shape, **query)

    def export(self, **query):
        return self.get("/v1/results.csv", **query).decode()

    def start(self, *shapes, op="sum", **fields):
        if shapes:
            fields["problems"] = [{"op": op, "shape": shape} for shape in shapes]
        return self.post("/v1/runs", {**QUICK, **fields}, 202)

    def run(self, *shapes, **fields):
        run = self.daemon.wait(self.start(*shapes, **fields)["id"])
        assert run["state"] == "done", run["message"]
        return run

    def problems(self, run):
        return self.get(f"/v1/runs/{run['id']}/problems", limit=1000)["problems"]

    def events(self, run, **query):
        """(name, data) pairs, to the stream's end."""
        text = self.get(f"/v1/runs/{run['id']}/events", **query).decode()
        blocks = [block.split("\n") for block in text.split("\n\n") if block.startswith("event: ")]
        events = [(name[7:], json.loads(data[6:])) for name, data in blocks]
        for name, data in events:
            schema = "Problem" if name == "problem" else "Run"
            validate(data, {"$ref": f"#/components/schemas/{schema}"})
        return events

    def file(self, *rows, **changed):
        """A results file for the daemon's machine, or for one that differs in these validators."""
        validators = {"FORMAT": "v1", **self.get("/v1/hardware")["validators"], **changed}
        head = [f"Validator,{key},{value}" for key, value in validators.items()]
        return "".join(line + "\n" for line in [*head, *rows])

    def load(self, *rows, **changed):
        return self.post("/v1/import", self.file(*rows, **changed))

    def pages(self):
        after = 0
        while after is not None:
            page = self.get("/v1/bundle", after=after)
            yield page
            after = page["next"]


def row(shape, chunk=16, ms=1, op="sum_f32"):
    return f"{op},{shape},chunk{chunk}_threads1_portable,{ms}"


def result_rows(text):
    return [line for line in text.splitlines() if not line.startswith("Validator,")]


def tally(answer):
    return {
        k: answer[k] for k in ("added", "replaced", "kept_as_history", "unchanged") if answer[k]
    }


def sql(database, statement, *values):
    with contextlib.closing(sqlite3.connect(database, timeout=60)) as db, db:
        return db.execute(statement, values).fetchall()


@contextlib.contextmanager
def timing_held(program):
    """While this holds the timing lock, a run waits for it."""
    with open(program.env["REDTUNE_LOCK"], "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
