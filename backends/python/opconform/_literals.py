"""Plain values and NumPy arrays as the code that makes them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ._script import Code
from .arguments import Array


class Unwritable(Exception):
    """No script can say what the kernel did."""


def dtype_text(dtype: np.dtype[Any]) -> str:
    module = dtype.type.__module__
    if module == "ml_dtypes":
        return f"ml_dtypes.{dtype.name}"
    return "bool" if dtype.kind == "b" else f"np.{dtype.name}"


def literal(value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        array = np.asarray(value)
        if array.size == 0:
            return f"np.zeros({array.shape}, {dtype_text(array.dtype)})"
        text = f"np.array({literal(array.tolist())}, {dtype_text(array.dtype)})"
        return text if isinstance(value, np.ndarray) else f"{text}[()]"
    if isinstance(value, np.dtype):
        return f"np.dtype({dtype_text(value)})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"{'-' if math.copysign(1, value) < 0 else ''}np.{abs(value)}"
    if value is None or value is ... or type(value) in (bool, int, float, str, bytes, range):
        return repr(value)
    raise Unwritable(f"the kernel gives its library a {type(value).__name__}")


def _address(array: Array) -> int:
    return int(array.ctypes.data)


def _as_dtype(code: Code, source: Array, array: Array) -> Code:
    if array.dtype == source.dtype:
        return code
    return Code.of(f"{{}}.view({dtype_text(array.dtype)})", code)


def _as_view(code: Code, source: Array, array: Array) -> Code | None:
    if _address(array) != _address(source) or array.itemsize != source.itemsize:
        return None
    code = _as_dtype(code, source, array)
    if (array.shape, array.strides) == (source.shape, source.strides):
        return code
    if array.size == source.size and array.flags.c_contiguous and source.flags.c_contiguous:
        return Code.of(f"{{}}.reshape({array.shape})", code)
    return Code.of(f"np.lib.stride_tricks.as_strided({{}}, {array.shape}, {array.strides})", code)


def _as_copy(code: Code, source: Array, array: Array) -> Code | None:
    if array.itemsize != source.itemsize or array.tobytes() != source.tobytes():
        return None
    reshaped = "" if array.shape == source.shape else f".reshape({array.shape})"
    return Code.of(f"{{}}.copy(){reshaped}", _as_dtype(code, source, array))


def derived(array: Array, sources: list[tuple[Code, Array]]) -> Code | None:
    """The array as one that has a name in the script, or as a view or a copy of one."""
    for code, source in sources:
        if array is source:
            return code
    for relation in (_as_view, _as_copy):
        for code, source in reversed(sources):
            if found := relation(code, source, array):
                return found
    return None
