"""Functions that an exported script gets if it needs them."""

import ctypes
import mmap
from typing import Any

import numpy as np

FILL = 0xF7


def allocate(size: int) -> Any:
    return np.empty(size, np.uint8)


def allocate_guarded(size: int, at_start: bool) -> Any:
    """Memory between two pages that fault when they are touched; one end meets its page."""
    page = mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, (size // page + 3) * page), np.uint8)
    for guard in (memory, memory[-page:]):
        ctypes.CDLL(None).mprotect(ctypes.c_void_p(guard.ctypes.data), page, 0)
    return memory[page:][:size] if at_start else memory[-page - size : -page]


def blank(shape: tuple[int, ...], dtype: Any) -> Any:
    """An array whose every byte is FILL."""
    memory = allocate(int(np.prod(shape)) * np.dtype(dtype).itemsize)
    memory[:] = FILL
    return memory.view(dtype).reshape(shape)


def laid_out(values: Any, strides: tuple[int, ...], offset: int = 0) -> Any:
    """A copy of `values` with these strides and this offset, both in elements."""
    last = sum((extent - 1) * stride for extent, stride in zip(values.shape, strides))
    memory = blank((offset + (last + 1 if values.size else 0),), values.dtype)[offset:]
    steps = [stride * values.itemsize for stride in strides]
    array = np.ndarray(values.shape, values.dtype, memory.view(np.uint8), strides=steps)
    array[...] = values
    return array
