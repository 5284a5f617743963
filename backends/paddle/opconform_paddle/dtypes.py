"""Paddle's dtypes, and how it says that it has no kernel for a dtype or a rank."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import opconform
from opconform.arguments import Array

NAMES = (
    *("bool", "uint8", "int8", "int16", "int32", "int64", "complex64", "complex128"),
    *("float16", "bfloat16", "float32", "float64", "float8_e4m3fn", "float8_e5m2"),
)

# NumPy lacks these, so Paddle keeps their bits in arrays of integers.
CARRIERS = {"bfloat16": "uint16", "float8_e4m3fn": "int8", "float8_e5m2": "int8"}

_NO_KERNEL = re.compile(
    r"The kernel with key .* is not registered"
    r"|Check data type error for op: .*?(?=, and expected_dtype)"
    r"|op \[\S+\] kernel output args \(0\)"  # In a static program, of a kernel that was not found.
    r"|The data type of .* but received \w+"
    # Kernels are compiled for each rank, up to a limit that each states in its own words.
    r"|(?:rank|dimensions?|elements \(\d+\) of 'shape') [^.\[]*"
    r"(?:be less|not be greater)(?: or equal)? than \d"
    r"|ranks are greater than \d|Now only supports access to dimension 0 to 9"
    r"|should be in the range of \[1, \d\] \(Eigen limit\)"
)


def require(name: str) -> str:
    """A dtype that an attribute names. To Paddle, "uint16" would mean bfloat16."""
    if name not in NAMES:
        raise NotImplementedError(f"Paddle has no {name}")
    return name


@functools.cache
def _numpy_name(dtype: Any) -> str:
    """NumPy works it out anew each time, in Python."""
    return str(dtype.name)


def of_array(array: Array) -> str:
    return _numpy_name(array.dtype)


def name_of(paddle_dtype: Any) -> str:
    return str(paddle_dtype.name.lower())


def to_carrier(array: Array) -> Array:
    return array.view(CARRIERS.get(require(of_array(array)), array.dtype))


def from_carrier(array: Array, name: str) -> Array:
    """A result in another dtype than was promised stays as it is, for the judge to see."""
    is_carried = of_array(array) == CARRIERS.get(name)
    return array.view(opconform.numpy_dtype(name)) if is_carried else array


@contextmanager
def missing_kernels_unsupported() -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        if lack := _NO_KERNEL.search(str(error)):
            raise NotImplementedError(lack[0]) from None
        raise
