"""Ops that make a tensor from parameters."""

from __future__ import annotations

import torch
from torch import Tensor

from opconform.arguments import Array

from .declaring import declare
from .device import DEVICE, DTYPE_OF_ARRAY, DTYPES


def empty(*, shape: tuple[int, ...], dtype: str = "float32") -> Tensor:
    return torch.empty(shape, dtype=DTYPES[dtype], device=DEVICE)


def arange(start: Array, limit: Array, delta: Array) -> Tensor:
    first, end, step = start.item(), limit.item(), delta.item()
    if (step > 0 and end < first) or (step < 0 and end > first):
        raise NotImplementedError("torch.arange takes no step that leads away from the end")
    return torch.arange(first, end, step, dtype=DTYPE_OF_ARRAY[start.dtype], device=DEVICE)


declare("empty", empty, validates=True)
declare("arange", arange, tensors=0, validates=True)
