"""Turns a function on tensors into a kernel, with the forms that PyTorch's ops have in common."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import opconform
from opconform.arguments import Array

from .device import DTYPE_OF_ARRAY, DTYPES, ON_HOST, to_numpy, to_torch, wait_for_device

Function = Callable[..., Any]

# Only some of PyTorch's missing kernels are a NotImplementedError.
_NO_KERNEL = re.compile(r"not implemented for '\w+'|Promotion for .* is not supported")


def _write_to_out(function: Function, operands: list[Any], keywords: dict[str, Any]) -> Array:
    expected = opconform.expected()
    if not expected or expected[0][0] not in DTYPE_OF_ARRAY:
        return to_numpy(function(*operands, **keywords))
    memory = opconform.output(*expected[0])
    result = function(*operands, out=to_torch(memory), **keywords)
    return memory if ON_HOST and result.shape == memory.shape else to_numpy(result)


def declare(
    name: str,
    function: Function,
    *,
    tensors: int = 1,
    out: bool = False,
    in_place: Function | None = None,
    variants: Mapping[str, Sequence[str]] | None = None,
    validates: bool = False,
) -> None:
    """Declares op `name`.

    `function` gets the first `tensors` inputs as tensors, and the others as NumPy arrays. With
    `out` it takes `out=`. `in_place` is its counterpart that overwrites the first input.
    `validates` is for a function that hands all its arguments to PyTorch as they are.
    """
    overwrite = in_place or function

    def kernel(*arrays: Array, result: str = "new", in_place: bool = False, **keywords: Any) -> Any:
        operands: list[Any] = [
            None if each is None else to_torch(each) for each in arrays[:tensors]
        ]
        operands += arrays[tensors:]
        try:
            if in_place:
                return to_numpy(overwrite(*operands, **keywords))
            if result == "out":
                return _write_to_out(function, operands, keywords)
            value = function(*operands, **keywords)
            return tuple(map(to_numpy, value)) if type(value) is tuple else to_numpy(value)
        except RuntimeError as error:
            if _NO_KERNEL.search(str(error)):
                raise NotImplementedError(error) from None
            raise
        finally:
            if not ON_HOST:
                wait_for_device()

    opconform.op(
        name,
        dtypes=DTYPES,
        variants={**({"result": ("new", "out")} if out else {}), **(variants or {})},
        in_place=in_place is not None,
        validates=validates,
    )(kernel)
