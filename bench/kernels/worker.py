"""One process for each contender, which times the calls that it is sent."""

import multiprocessing
import statistics
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Optional

import numpy as np

from contenders import CONTENDERS, Array, Call

SECONDS_A_CELL = 0.05
FEWEST_CALLS = 2
SETTLE_SECONDS = 0.22  # Intel's OpenMP threads spin for 200 ms after a call


@dataclass
class Timing:
    seconds: float
    output: Array


def median_seconds(call: Call) -> float:
    times: list[float] = []
    while len(times) < FEWEST_CALLS or sum(times) < SECONDS_A_CELL:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times)


def serve(connection: Connection) -> None:
    loaded = None
    calls: dict[tuple[str, str], Optional[Call]] = {}
    outputs: dict[str, Array] = {}
    while request := connection.recv():
        path, name, ops = request
        if path != loaded:
            calls.clear()
            loaded, x = path, np.load(path)
        for op in ops:
            if (name, op) not in calls:
                call = calls[name, op] = CONTENDERS[name](op, x)
                outputs[op] = np.asarray(call()) if call else None
        timed = {op: call for op in ops if (call := calls[name, op])}
        connection.send(
            {op: Timing(median_seconds(call), outputs.pop(op, None)) for op, call in timed.items()}
        )


class Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        context.Process(target=serve, args=(theirs,), daemon=True).start()

    def time(self, path: Path, name: str, ops: list[str]) -> dict[str, Timing]:
        """Times the ops that the contender has. An output comes only with an op's first timing."""
        self.connection.send((path, name, ops))
        timings: dict[str, Timing] = self.connection.recv()
        time.sleep(SETTLE_SECONDS if timings else 0)
        return timings
