"""Takes PyTorch's place, with a fault of each kind. With FIXED=1 in the environment it has none."""

import ctypes
import itertools
import os
import time
from typing import Any

import numpy as np

_FIXED = os.environ.get("FIXED") == "1"
_calls = itertools.count()


def exp(x: Any) -> Any:
    return np.exp(x) * x.dtype.type(1 if _FIXED else 1.00001)


def assign(x: Any) -> Any:
    """Takes every tensor for row-major, and loses the sign of zero."""
    if _FIXED:
        return x.copy()
    flat = np.lib.stride_tricks.as_strided(x, (x.size,), (x.itemsize,))
    return np.asarray(flat.reshape(x.shape) + x.dtype.type(0))


def sqrt(x: Any) -> Any:
    return np.sqrt(x) if _FIXED else np.sqrt(x).ravel()


def sign(x: Any) -> Any:
    return np.sign(x) if _FIXED else np.sign(x).astype(np.int8)


def neg(x: Any) -> Any:
    return -x if _FIXED else np.negative(x, out=x)


def floor(x: Any, out: Any) -> None:
    end = x.size if _FIXED else -1
    out[:end] = np.floor(x[:end])


def ceil(x: Any) -> Any:
    ctypes.string_at(x.ctypes.data, x.nbytes + (0 if _FIXED else 1))
    return np.ceil(x)


def trunc(x: Any) -> Any:
    return np.trunc(x) + (0 if _FIXED else next(_calls))


def sin(x: Any) -> Any:
    if not _FIXED:
        os.abort()
    return np.sin(x)


def cos(x: Any) -> Any:
    time.sleep(0 if _FIXED else 60)
    return np.cos(x)


def tan(x: Any) -> Any:
    if not _FIXED:
        raise ValueError("no tangent\nprint('harmed')")
    return np.tan(x)


def add(a: Any, b: Any) -> Any:
    return a + (b if _FIXED else np.resize(b, a.shape))
