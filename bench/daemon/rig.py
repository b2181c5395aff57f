"""What the daemon's benchmarks share: seeded databases, and a daemon to measure."""

import json
import os
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from seed import seed

TOKEN = "a-token-for-the-benchmark-0123456789"


class Rig:
    """The built program, and a folder that keeps its databases from run to run."""

    def __init__(self, build: Path) -> None:
        self.build, self.program, self.folder = build, build / "redtune", build / "daemon-bench"
        self.folder.mkdir(exist_ok=True)
        os.environ["REDTUNE_TOKEN"] = TOKEN
        command: list[str | Path] = [self.program, "hw", "--json", "--db", self.scratch()]
        hardware = subprocess.check_output(command, stderr=subprocess.DEVNULL)
        self.hardware = json.loads(hardware)

    def database(self, results: int) -> Path:
        """With ten trials to a result."""
        path = self.folder / f"{self.hardware['machine']}-{results}.db"
        if not path.exists():
            unfinished = self.scratch()
            seed(self.program, unfinished, results)
            unfinished.rename(path)
        return path

    def scratch(self, name: str = "scratch") -> Path:
        """The path of a database that does not exist."""
        for old in self.folder.glob(f"{name}.db*"):
            old.unlink()
        return self.folder / f"{name}.db"


def best_paths(database: Path, count: int, longer_by: int) -> list[str]:
    """Questions about stored problems, or, since their lengths are even, about their neighbours."""
    with closing(sqlite3.connect(database)) as db:
        rows = db.execute(
            "SELECT op, dtype, shape_outer, shape_length + ?, shape_inner FROM results"
            " ORDER BY id LIMIT ?",
            (longer_by, count),
        )
        return ["/v1/best?op={}&dtype={}&shape={}x{}x{}".format(*row) for row in rows]


class Server:
    """A program that prints its URL and then serves."""

    def __init__(self, *command: str | Path) -> None:
        start = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        assert self.process.stdout
        self.url = self.process.stdout.readline().strip().rstrip("/")
        self.connection = HTTPConnection(self.url.removeprefix("http://"))
        self.drain("/v1/health")
        self.start_seconds = time.perf_counter() - start

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.communicate()

    def drain(self, path: str, body: bytes | None = None, keep: bool = False) -> bytes:
        """A GET, or with a body a POST. The answer is returned only if it is to be kept."""
        method = "GET" if body is None else "POST"
        self.connection.request(method, path, body, {"Authorization": f"Bearer {TOKEN}"})
        response = self.connection.getresponse()
        assert response.status < 300, response.read()
        while not keep and response.read(1 << 20):
            pass
        return response.read()

    def json(self, path: str, body: object = None) -> Any:
        return json.loads(
            self.drain(path, None if body is None else json.dumps(body).encode(), True)
        )

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def daemon(rig: Rig, database: Path) -> Server:
    return Server(rig.program, "serve", "--db", database, "--listen", "127.0.0.1:0")
