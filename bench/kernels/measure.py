"""Makes the data, takes the contenders in turn, and judges their outputs."""

import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from contenders import EPS, Array, first, numpy_ops
from worker import Worker

Shape = tuple[int, int, int]
EPSILON = 2.0**-23


@dataclass
class Cell:
    seconds: float
    error: float  # in epsilons by the accuracy table, but absolute for group_norm


Cells = dict[str, dict[str, Cell]]  # by op, then by contender
worker = cache(Worker)


def make_data(shape: Shape, dtype: str, offset: float) -> Array:
    x = np.random.default_rng(shape).standard_normal(shape, np.float32) + np.float32(offset)
    if dtype == "bf16":
        return (x.view(np.uint32) >> 16).astype(np.uint16)
    return x.astype(dtype.replace("f", "float"))


def exact_answer(op: str, x: Array) -> tuple[Array, Array]:
    """The float64 answer, and the distance from it that counts as an error of 1."""
    if op.startswith("group_norm"):
        return (x - x.mean(2, keepdims=True)) / np.sqrt(x.var(2, keepdims=True) + EPS), 1
    exact = first(numpy_ops(np)[op](x))
    if op == "sum":
        return exact, EPSILON * abs(x).sum(1)
    return exact, EPSILON * np.maximum(abs(exact), 1 if op in ("logsumexp", "argmax") else 0)


def measure(x: Array, plan: dict[str, list[str]], rounds: int, judged: bool = True) -> Cells:
    """Each contender's ops, as the best of its rounds. Rounds interleave the contenders."""
    print(f"timing {x.dtype} {x.shape}", file=sys.stderr)
    cells: Cells = {}
    wide = x.astype(np.float64) if judged else None
    answer = cache(lambda op: exact_answer(op, wide))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.npy"
        np.save(path, x)
        for _ in range(rounds):
            for name, ops in plan.items():
                for op, timing in worker(name).time(path, ops).items():
                    cell = cells.setdefault(op, {}).setdefault(name, Cell(np.inf, np.nan))
                    cell.seconds = min(cell.seconds, timing.seconds)
                    if judged and timing.output is not None and timing.output.dtype != object:
                        exact, unit = answer(op)
                        distance = abs(timing.output.reshape(exact.shape) - exact)
                        cell.error = float((distance / unit).max())
    return cells
