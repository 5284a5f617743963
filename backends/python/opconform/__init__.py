"""What a Python backend may declare and ask. A backend needs none of it.

Declarations work while the backend's file loads; `expected`, `output` and `note` work in a kernel.
This module must not import NumPy as it loads: the worker first has to set the number of threads.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, overload

from . import _native
from ._native import allow, cannot_check, expected, note

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

    from ._recorder import Recorder

__all__ = [
    "DTYPES",
    "Failure",
    "allow",
    "cannot_check",
    "expected",
    "fork_workers",
    "identify",
    "note",
    "numpy_dtype",
    "op",
    "option",
    "output",
    "script_check",
    "set_memory",
    "threads",
]

_Kernel = TypeVar("_Kernel", bound=Callable[..., Any])

_DTYPE_NUMBERS = _native.dtype_numbers()
_STRIDED, _IN_PLACE, _VALIDATES = 1, 2, 4  # oc_ability
_declared: dict[str, Callable[..., Any]] = {}
_recorders: list[Recorder] = []  # One, under `opconform export`.

DTYPES = tuple(_DTYPE_NUMBERS)
"""The name of every dtype."""


class Failure(Exception):
    """The library or its device cannot go on.

    From a kernel it is reported as a crash, and the worker restarts. While the file loads, its
    text is the reason why the backend cannot start.
    """


@overload
def option(key: str) -> str | None: ...
@overload
def option(key: str, default: str) -> str: ...
def option(key: str, default: str | None = None) -> str | None:
    """The value of `,key=value` on the command line. One never asked for is a mistake."""
    value = _native.option(key)
    return default if value is None else value


def threads() -> int:
    """The `threads=` option, which OpenMP, MKL and OpenBLAS have been given already."""
    text = option("threads", "1")
    if not text.isdecimal() or int(text) < 1:
        raise Failure(f"threads= takes a whole number from 1, not '{text}'")
    return int(text)


def identify(name: str, version: str = "", device: str = "cpu") -> None:
    """Says what reports call the backend, in place of the name of its file."""
    _native.identify(name, version, device)


def fork_workers() -> None:
    """Lets every worker be a fork of this process as it is once loaded, to save importing again.

    It is for a library that holds no device by then. If loading starts a thread, it is ignored.
    """
    _native.fork_workers()


def set_memory(*, alignment: int = 1, readable_past_end: int = 0) -> None:
    """Asks for buffers aligned to so many bytes, and for so many readable bytes after each."""
    _native.set_memory(alignment, readable_past_end)


def op(
    name: str | None = None,
    *,
    dtypes: Iterable[str] = DTYPES,
    variants: Mapping[str, Iterable[int | str]] | None = None,
    strided: bool = True,
    in_place: bool = False,
    validates: bool = False,
) -> Callable[[_Kernel], _Kernel]:
    """A decorator that declares a function as the kernel of op `name`, by default its own name.

    The kernel gets one value of each variant as a keyword; list the plainest value first. With
    `in_place` it sometimes gets `in_place=True`, and then leaves its result in its first input.
    With `validates` it also gets invalid calls, and must raise.
    """
    if callable(name):
        raise TypeError("write @opconform.op(), with the parentheses")
    dtype_set = _dtype_set(dtypes)
    abilities = _STRIDED * strided | _IN_PLACE * in_place | _VALIDATES * validates

    def declare(kernel: _Kernel) -> _Kernel:
        op_name = name or kernel.__name__
        if op_name in _declared:
            raise ValueError(f"{op_name} is declared twice")
        _declared[op_name] = kernel
        _native.add_op(op_name, dtype_set, abilities, kernel)
        for variant, values in (variants or {}).items():
            _native.add_variant(op_name, variant, ",".join(map(str, _listed(values))))
        return kernel

    return declare


def numpy_dtype(name: str) -> np.dtype[Any]:
    """NumPy's dtype of that name. NotImplementedError says so if it needs ml_dtypes."""
    return _native.numpy_dtype(name)


def output(dtype: DTypeLike, shape: Iterable[int], index: int = 0) -> NDArray[Any]:
    """Guarded memory for an output, for a kernel that writes through a pointer or to `out=`.

    Only here can a stray write or an element left unwritten be seen. Return the array itself.
    """
    return _native.output(index, dtype, tuple(shape))


def script_check(template: str, *objects: object) -> None:
    """Ends an exported script with this line, where the kernel makes up an output to show a fault.

    Each {} stands for one of the library's `objects`. It does nothing outside `opconform export`.
    """
    for recorder in _recorders:
        recorder.add_check(template, objects)


def _listed(values: Iterable[Any]) -> Iterable[Any]:
    """Text is comma-separated values, as in the C interface, and not a run of letters."""
    return values.split(",") if isinstance(values, str) else values


def _dtype_set(names: Iterable[str]) -> int:
    bits = 0
    for name in _listed(names):
        if name not in _DTYPE_NUMBERS:
            raise ValueError(f"{name!r} is not the name of a dtype: {', '.join(DTYPES)}")
        bits |= 1 << _DTYPE_NUMBERS[name]
    return bits
