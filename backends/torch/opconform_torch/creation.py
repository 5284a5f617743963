"""Ops that make a tensor from parameters."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from opconform.arguments import Array

from .declaring import Function, declare
from .device import DEVICE, DTYPE_OF_ARRAY, DTYPES


def empty(*, shape: tuple[int, ...], dtype: str = "float32") -> Tensor:
    return torch.empty(shape, dtype=DTYPES[dtype], device=DEVICE)


def arange(start: Array, limit: Array, delta: Array, *, stash_type: str = "float32") -> Tensor:
    first, end, step = start.item(), limit.item(), delta.item()
    if (step > 0 and end < first) or (step < 0 and end > first):
        raise NotImplementedError("torch.arange takes no step that leads away from the end")
    return torch.arange(first, end, step, dtype=DTYPE_OF_ARRAY[start.dtype], device=DEVICE)


def linspace(
    *,
    start: float,
    stop: float,
    num: int,
    endpoint: int = 1,
    dtype: str = "float32",
    out: Tensor | None = None,
) -> Tensor:
    if not endpoint:
        raise NotImplementedError("torch.linspace always includes its end")
    return torch.linspace(start, stop, num, dtype=DTYPES[dtype], device=DEVICE, out=out)


def constant(value: Tensor | None = None, **attributes: Any) -> Tensor:
    if value is not None:
        return value.clone()
    [(name, numbers)] = attributes.items()
    dtype = torch.float32 if name.startswith("value_float") else torch.int64
    return torch.tensor(numbers, dtype=dtype, device=DEVICE)


def constant_of_shape(shape: Array, value: Array | None = None) -> Tensor:
    if value is None:
        return torch.zeros(shape.tolist(), dtype=torch.float32, device=DEVICE)
    return torch.full(
        shape.tolist(), value.item(), dtype=DTYPE_OF_ARRAY[value.dtype], device=DEVICE
    )


def eye_like(x: Tensor, *, k: int = 0, dtype: str | None = None) -> Tensor:
    to = x.dtype if dtype is None else DTYPES[dtype]
    if k == 0:
        return torch.eye(*x.shape, dtype=to, device=DEVICE)
    result = torch.zeros_like(x, dtype=to)
    result.diagonal(k).fill_(1)
    return result


def _window(function: Function, *coefficients: float) -> Function:
    def window(size: Array, *, periodic: int = 1, output_datatype: str = "float32") -> Any:
        if periodic and size == 1:
            raise NotImplementedError("PyTorch defines every window of one point as 1")
        dtype = DTYPES[output_datatype]
        if not dtype.is_floating_point:
            raise NotImplementedError("PyTorch's windows are floats")
        return function(size.item(), bool(periodic), *coefficients, dtype=dtype, device=DEVICE)

    return window


declare("linspace", linspace, out=True, validates=True)
declare("constant", constant)
declare("constant_of_shape", constant_of_shape, tensors=0, validates=True)
declare("eye_like", eye_like)
declare("hann_window", _window(torch.hann_window), tensors=0)
declare("hamming_window", _window(torch.hamming_window, 25 / 46, 21 / 46), tensors=0)
declare("blackman_window", _window(torch.blackman_window), tensors=0)
declare("empty", empty, validates=True)
declare("arange", arange, tensors=0, validates=True)
