"""Each contender turns an op and an outer x length x inner array into a call to time.

A call allocates its outputs and returns the one whose error is judged. Imports are local, so that
a process holds one contender's libraries and threads alone.
"""

import ctypes
import os
from typing import Any, Callable, Optional

import numpy as np

Array = Any
Call = Callable[[], Any]
EPS = 1e-5
DTYPES = {"float32": 0, "float64": 1, "float16": 2, "uint16": 3}  # NumPy has no bfloat16


def library(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(os.path.join(os.environ["REDTUNE_BUILD"], name))


def squeezed(x: Array) -> Array:
    """As a user would hold it: with no inner axis of 1."""
    return x[:, :, 0] if x.shape[2] == 1 else x


class CArray(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("dtype", ctypes.c_int)] + [
        (extent, ctypes.c_size_t) for extent in ("outer", "length", "inner")
    ]


def redtune(op: str, x: Array) -> Optional[Call]:
    # The limits are timed on redtune's own copy of the data, since speed varies with its pages.
    if op in ("read", "copy"):
        return read(x) if op == "read" else copy(x)
    function = getattr(library(".libs/libredtune.so"), "redtune_" + op.removesuffix("_into"))
    array = CArray(x.ctypes.data, DTYPES[x.dtype.name], *x.shape)
    shape = x.shape[::2]
    dtype = np.int64 if "arg" in op else np.float64 if x.dtype == np.float64 else np.float32
    correction, eps, groups = ctypes.c_double(1), ctypes.c_double(EPS), ctypes.c_size_t(x.shape[1])
    buffer = ctypes.c_char.from_buffer
    kept = np.ones_like(x) if op == "group_norm_into" else None

    def reduce() -> Array:
        out = np.empty(shape, dtype)
        assert function(array, ctypes.byref(buffer(out)), None) == 0
        return out

    def var_mean() -> Array:
        var, mean = np.empty(shape, dtype), np.empty(shape, dtype)
        outputs = ctypes.byref(buffer(var)), ctypes.byref(buffer(mean))
        assert function(array, correction, *outputs, None) == 0
        return var

    def group_norm() -> Array:
        out = kept if kept is not None else torch_empty().numpy()
        assert function(array, groups, None, None, eps, ctypes.byref(buffer(out)), None) == 0
        return out

    def torch_empty() -> Any:
        """PyTorch's allocator, whose pages are small where NumPy's are huge."""
        import torch

        return torch.empty(x.shape)

    return group_norm if "group_norm" in op else var_mean if op == "var_mean" else reduce


def read(x: Array) -> Call:
    function = library("bench/kernels/.libs/baselines.so").plain_read
    function.restype = None
    arguments = ctypes.c_void_p(x.ctypes.data), ctypes.c_size_t(x.nbytes)
    return lambda: function(*arguments)


def copy(x: Array) -> Call:
    function = library("bench/kernels/.libs/baselines.so").plain_copy
    function.restype = None
    out = np.ones_like(x)
    source, size = ctypes.c_void_p(x.ctypes.data), ctypes.c_size_t(x.nbytes)
    return lambda: function(ctypes.c_void_p(out.ctypes.data), source, size)


def numpy_logsumexp(x: Array) -> Array:
    top = x.max(1, keepdims=True)
    return np.log(np.exp(x - top).sum(1)) + top[:, 0]


def numpy_ops(module: Any) -> dict[str, Callable[[Array], Any]]:
    return {
        "var_mean": lambda x: (x.var(1, ddof=1), x.mean(1)),
        "sum": lambda x: x.sum(1),
        "norm2": lambda x: module.linalg.norm(x, axis=1),
        "max": lambda x: x.max(1),
        "argmax": lambda x: x.argmax(1),
        "logsumexp": numpy_logsumexp,
    }


def first(result: Any) -> Any:
    return result[0] if isinstance(result, tuple) else result


def numpy(op: str, x: Array) -> Optional[Call]:
    function, x = numpy_ops(np)[op], squeezed(x)
    return lambda: first(function(x))


def jax(op: str, x: Array) -> Optional[Call]:
    import jax

    ops = numpy_ops(jax.numpy) | {"logsumexp": lambda x: jax.nn.logsumexp(x, 1)}
    function, resident = jax.jit(ops[op]), jax.device_put(squeezed(x))
    return lambda: first(function(resident)).block_until_ready()


def torch_op(op: str) -> Callable[[Any], Any]:
    import torch

    ops: dict[str, Callable[[Any], Any]] = {
        "var_mean": lambda x: torch.var_mean(x, 1),
        "sum": lambda x: x.sum(1),
        "norm2": lambda x: torch.linalg.vector_norm(x, dim=1),
        "max": lambda x: x.amax(1),
        "argmax": lambda x: x.argmax(1),
        "logsumexp": lambda x: x.logsumexp(1),
        "group_norm": lambda x: torch.nn.functional.group_norm(x, x.shape[1], eps=EPS),
    }
    return ops[op]


def eager(op: str, x: Array) -> Optional[Call]:
    import torch

    function, tensor = torch_op(op), torch.from_numpy(squeezed(x))
    return lambda: first(function(tensor))


def compiled(op: str, x: Array) -> Optional[Call]:
    import torch

    torch.compiler.reset()  # or it falls back to eager after eight shapes
    function, tensor = torch.compile(torch_op(op), dynamic=False), torch.from_numpy(squeezed(x))
    return lambda: first(function(tensor))


def numba(op: str, x: Array) -> Optional[Call]:
    if op != "var_mean":
        return None
    import two_pass

    outer, _, inner = x.shape
    function = two_pass.columns if inner > 1 else two_pass.rows if outer > 1 else two_pass.one_row
    x = squeezed(x)
    return lambda: first(function(x))


CONTENDERS: dict[str, Callable[[str, Array], Optional[Call]]] = {
    "redtune": redtune,
    "Numba": numba,
    "JAX": jax,
    "NumPy": numpy,
    "PyTorch": eager,
    "torch.compile": compiled,
}
