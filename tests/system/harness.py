"""Drives the built program as a user would: through its arguments and over real sockets."""

import http.client
import json
import os
import re
import select
import signal
import ssl
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

SOURCE = Path(__file__).resolve().parents[2]
TOKEN = "a-token-for-the-tests-0123456789"
PATIENCE = 60  # seconds; only a test that has already failed waits this long
FINAL_STATES = ("done", "failed", "cancelled")


def find_program():
    """The program installed under $REDTUNE_PREFIX, else the one in $REDTUNE_BUILD or ./build."""
    if "REDTUNE_PREFIX" in os.environ:
        return Path(os.environ["REDTUNE_PREFIX"]).resolve() / "bin" / "redtune"
    return Path(os.environ.get("REDTUNE_BUILD", SOURCE / "build")).resolve() / "redtune"


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (SOURCE / page).read_text(), re.M | re.S)


def wait_until(condition, timeout=PATIENCE):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


class Program:
    """redtune with a home of its own, which holds its default database and its timing lock."""

    def __init__(self, home):
        self.path = find_program()
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.db = self.home / "state" / "redtune" / "redtune.db"
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("REDTUNE_") and not name.lower().endswith("_proxy")
        }
        self.env.update(
            HOME=str(self.home),
            XDG_STATE_HOME=str(self.home / "state"),
            REDTUNE_LOCK=str(self.home / "timing.lock"),
            REDTUNE_TOKEN=TOKEN,
        )

    def start(self, *args, env=None, **options):
        """A Popen with text pipes. A value of None in env removes that variable."""
        merged = {**self.env, **(env or {})}
        pipes = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return subprocess.Popen(
            [str(self.path), *map(str, args)],
            env={name: str(value) for name, value in merged.items() if value is not None},
            **{"cwd": self.home, "text": True, **pipes, **options},
        )

    def run(self, *args, status=0, stdin=None, **options):
        """Runs to the end and checks the exit status, unless that is None."""
        if stdin is not None:
            options["stdin"] = subprocess.PIPE
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout=PATIENCE)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"exit {process.returncode}: {err}"
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Daemon:
    """`redtune serve` on a free loopback port. As a context manager it must end cleanly."""

    def __init__(self, program, *args, env=None, ca_file=None):
        self.program, self.args, self.env, self.ca_file = program, args, env, ca_file
        self.token = TOKEN
        self.log_path = program.home / "daemon.log"
        self.port = 0
        self.start()

    def start(self):
        """Starts it, after a stop on the port that it had."""
        command = ("serve", "--listen", f"127.0.0.1:{self.port}", *self.args)
        with open(self.log_path, "a") as log:
            self.process = self.program.start(*command, env=self.env, stderr=log)
        ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
        self.url = self.process.stdout.readline().strip().rstrip("/") if ready else ""
        if not self.url:
            self.stop(signal.SIGKILL)
            raise AssertionError(f"the daemon did not start: {self.log}")
        self.port = urlsplit(self.url).port

    def stop(self, how=signal.SIGTERM):
        """Returns its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            assert self.stop() == 0, self.log

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def connect(self):
        if not self.ca_file:
            return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        trust = ssl.create_default_context(cafile=self.ca_file)
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=trust)

    def request(self, method, path, body=None, headers=None, token=True):
        """A dict or list body goes as JSON. Pass token=False to send none."""
        sent = {"Authorization": f"Bearer {self.token}"} if token else {}
        if isinstance(body, (dict, list)):
            body, sent["Content-Type"] = json.dumps(body), "application/json"
        if isinstance(body, str):
            body = body.encode()
        connection = self.connect()
        try:
            connection.request(method, path, body, {**sent, **(headers or {})})
            answer = connection.getresponse()
            return Response(answer.status, answer.headers, answer.read())
        finally:
            connection.close()

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def wait(self, run_id, states=FINAL_STATES):
        """The run, once it is in one of these states."""

        def arrived():
            run = self.get(f"/v1/runs/{run_id}").json
            return run if run["state"] in states else None

        return wait_until(arrived)

    def tune(self, *problems, **fields):
        """Tunes problems written "sum f32 65536", and returns the finished run."""
        named = [dict(zip(("op", "dtype", "shape"), text.split())) for text in problems]
        accepted = self.post("/v1/runs", {"problems": named, **fields})
        assert accepted.status == 202, accepted.text
        return self.wait(accepted.json["id"])
