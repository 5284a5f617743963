"""Ops that combine the elements along axes."""

from __future__ import annotations

import torch
from torch import Tensor

from opconform.arguments import Array, reduced_axes, require_elements_to_reduce

from .declaring import Function, declare


def reduction(name: str, function: Function) -> None:
    """`function` takes the data, the axes, whether to keep them, and `out`."""

    def reduce(
        data: Tensor,
        axes: Array | None = None,
        *,
        keepdims: int = 1,
        noop_with_empty_axes: int = 0,
        out: Tensor | None = None,
    ) -> Tensor:
        dims = reduced_axes(axes, noop_with_empty_axes) or list(range(data.ndim))
        result: Tensor = function(data, dims, bool(keepdims), out)
        return result

    declare(name, reduce, out=True, validates=True)


def total(data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    return torch.sum(data, dims, keep, dtype=data.dtype, out=out)


def maximum(data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    require_elements_to_reduce(data.shape, dims)
    return torch.amax(data, dims, keep, out=out)


def softmax(x: Tensor, *, axis: int = -1, out: Tensor | None = None) -> Tensor:
    return torch.softmax(x, axis, out=out)


reduction("reduce_sum", total)
reduction("reduce_max", maximum)
declare("softmax", softmax, out=True, validates=True)
declare("matmul", torch.matmul, tensors=2, out=True, validates=True)
