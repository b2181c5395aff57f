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
TURNS = 5
SETTLE_SECONDS = 0.22  # Intel's OpenMP threads spin for 200 ms after a call


@dataclass
class Timing:
    seconds: float
    output: Array


def median_seconds(calls: dict[str, Call]) -> dict[str, float]:
    """Calls take turns, so that a change in the machine's speed reaches them alike."""
    times: dict[str, list[float]] = {op: [] for op in calls}
    for turn in range(1, TURNS + 1):
        for op, call in calls.items():
            spent = sum(times[op])
            while len(times[op]) < FEWEST_CALLS or spent < SECONDS_A_CELL * turn / TURNS:
                start = time.perf_counter()
                call()
                times[op].append(time.perf_counter() - start)
                spent += times[op][-1]
    return {op: statistics.median_low(each) for op, each in times.items()}


def serve(name: str, connection: Connection) -> None:
    loaded = None
    calls: dict[str, Optional[Call]] = {}
    outputs: dict[str, Array] = {}
    while request := connection.recv():
        path, ops = request
        if path != loaded:
            calls.clear()
            loaded, x = path, np.load(path)
        for op in ops:
            if op not in calls:
                call = calls[op] = CONTENDERS[name](op, x)
                outputs[op] = np.asarray(call()) if call else None
        seconds = median_seconds({op: call for op in ops if (call := calls[op])})
        connection.send({op: Timing(each, outputs.pop(op, None)) for op, each in seconds.items()})


class Worker:
    def __init__(self, name: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        context.Process(target=serve, args=(name, theirs), daemon=True).start()

    def time(self, path: Path, ops: list[str]) -> dict[str, Timing]:
        """Times the ops that the contender has. An output comes only with an op's first timing."""
        self.connection.send((path, ops))
        timings: dict[str, Timing] = self.connection.recv()
        time.sleep(SETTLE_SECONDS if timings else 0)
        return timings
