"""Ops that read or change only a shape.

Most give a view. It is made contiguous, so that PyTorch's kernel reads it, and not NumPy's.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor

from opconform.arguments import Array

from .declaring import declare


def reshape(x: Tensor, shape: Array, *, allowzero: int = 0) -> Tensor:
    extents = [
        x.shape[axis] if extent == 0 and not allowzero else extent
        for axis, extent in enumerate(shape.tolist())
    ]
    return x.reshape(extents).contiguous()


def flatten(x: Tensor, *, axis: int = 1) -> Tensor:
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:])).contiguous()


def squeeze(x: Tensor, axes: Array | None = None) -> Tensor:
    return (x.squeeze() if axes is None else x.squeeze(axes.tolist())).contiguous()


def unsqueeze(x: Tensor, axes: Array) -> Tensor:
    rank = x.ndim + axes.size
    for axis in sorted(axis % rank for axis in axes.tolist()):
        x = x.unsqueeze(axis)
    return x.contiguous()


def shape(x: Tensor, *, start: int = 0, end: int | None = None) -> Tensor:
    return torch.tensor(x.shape[start:end], dtype=torch.int64)


def size(x: Tensor) -> Tensor:
    return torch.tensor(x.numel())


declare("reshape", reshape, validates=True)
declare("flatten", flatten)
declare("squeeze", squeeze)
declare("unsqueeze", unsqueeze)
declare("shape", shape)
declare("size", size)
