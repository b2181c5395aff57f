"""Variance and mean as parallel two-pass Numba loops, in float32 and free to reassociate."""

from typing import Any, Callable, TypeVar

import numpy as np
from numba import njit, prange

Array = Any
Function = TypeVar("Function")
COLUMNS_A_TASK = 256


def parallel(function: Function) -> Function:
    decorate: Callable[[Function], Function] = njit(parallel=True, fastmath=True, cache=True)
    return decorate(function)


@parallel
def one_row(x: Array) -> tuple[Array, Array]:
    row, total, squares = x[0], np.float32(0), np.float32(0)
    for i in prange(row.size):
        total += row[i]
    mean = np.float32(total / row.size)
    for i in prange(row.size):
        squares += (row[i] - mean) * (row[i] - mean)
    return np.array([squares / (row.size - 1)]), np.array([mean])


@parallel
def rows(x: Array) -> tuple[Array, Array]:
    outer, length = x.shape
    var, means = np.empty(outer, np.float32), np.empty(outer, np.float32)
    for row in prange(outer):
        total, squares = np.float32(0), np.float32(0)
        for i in range(length):
            total += x[row, i]
        mean = total / np.float32(length)
        for i in range(length):
            squares += (x[row, i] - mean) * (x[row, i] - mean)
        var[row], means[row] = squares / np.float32(length - 1), mean
    return var, means


@parallel
def columns(x: Array) -> tuple[Array, Array]:
    outer, length, inner = x.shape
    slices = -(-inner // COLUMNS_A_TASK)
    var, means = np.empty((outer, inner), np.float32), np.empty((outer, inner), np.float32)
    for task in prange(outer * slices):
        block, begin = task // slices, task % slices * COLUMNS_A_TASK
        end = min(begin + COLUMNS_A_TASK, inner)
        mean, squares = np.zeros(end - begin, np.float32), np.zeros(end - begin, np.float32)
        for i in range(length):
            row = x[block, i, begin:end]
            for j in range(row.size):
                mean[j] += row[j]
        mean /= np.float32(length)
        for i in range(length):
            row = x[block, i, begin:end]
            for j in range(row.size):
                squares[j] += (row[j] - mean[j]) * (row[j] - mean[j])
        var[block, begin:end], means[block, begin:end] = squares / np.float32(length - 1), mean
    return var, means
