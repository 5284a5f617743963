"""Gathers, scatters and selections."""

from __future__ import annotations

import warnings
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

import opconform
from opconform.arguments import Array

from .declaring import Function, declare
from .device import to_torch

warnings.filterwarnings("ignore", r"index_reduce\(\) is in beta")

_REDUCTIONS = {"add": "sum", "mul": "prod", "max": "amax", "min": "amin"}


def _from_front(indices: Tensor, extent: int) -> Tensor:
    """For the kernels that take no negative index. Without one, the layout stays as it is."""
    negative = indices < 0
    return torch.where(negative, indices + extent, indices) if negative.any() else indices


def _declare_scatter(name: str, overwrite: Function) -> None:
    def on_a_copy(data: Tensor, *operands: Tensor, **keywords: Any) -> Any:
        return overwrite(data.clone(), *operands, **keywords)

    declare(name, on_a_copy, tensors=3, in_place=overwrite)


def gather(data: Tensor, indices: Tensor, *, axis: int = 0, kernel: str = "index_select") -> Tensor:
    extent = data.shape[axis]
    axis %= data.ndim
    if kernel == "index":
        return data[(*[slice(None)] * axis, indices)]
    taken = data.index_select(axis, _from_front(indices, extent).reshape(-1))
    return taken.reshape(data.shape[:axis] + indices.shape + data.shape[axis + 1 :])


def gather_elements(
    data: Tensor, indices: Tensor, *, axis: int = 0, out: Tensor | None = None
) -> Tensor:
    return torch.gather(data, axis, _from_front(indices, data.shape[axis]), out=out)


def gather_nd(data: Tensor, indices: Tensor, *, batch_dims: int = 0) -> Tensor:
    rank = indices.ndim - 1
    samples = [
        torch.arange(extent, device=data.device).reshape(extent, *[1] * (rank - 1 - axis))
        for axis, extent in enumerate(data.shape[:batch_dims])
    ]
    return data[(*samples, *indices.unbind(-1))]


def scatter_elements_(
    data: Tensor, indices: Tensor, updates: Tensor, *, axis: int = 0, reduction: str = "none"
) -> Tensor:
    indices = _from_front(indices, data.shape[axis])
    if reduction == "none":
        return data.scatter_(axis, indices, updates)
    if reduction == "add":
        return data.scatter_add_(axis, indices, updates)
    return data.scatter_reduce_(axis, indices, updates, _REDUCTIONS[reduction])


def scatter_nd_(
    data: Tensor, indices: Tensor, updates: Tensor, *, reduction: str = "none"
) -> Tensor:
    if reduction in ("none", "add"):
        return data.index_put_(indices.unbind(-1), updates, accumulate=reduction == "add")
    if indices.shape[-1] != 1:
        raise NotImplementedError("index_reduce takes indices along one axis")
    rows = _from_front(indices, data.shape[0]).reshape(-1)
    updates = updates.reshape(len(rows), *data.shape[1:])
    return data.index_reduce_(0, rows, updates, _REDUCTIONS[reduction])


def tensor_scatter_(
    cache: Tensor,
    update: Tensor,
    starts: Tensor | None = None,
    *,
    axis: int = -2,
    mode: str = "linear",
) -> Tensor:
    steps = torch.arange(update.shape[axis], device=cache.device)
    if starts is None:
        return cache.index_copy_(axis, steps, update)
    extent = max(cache.shape[axis], 1)
    places = (starts[:, None] % extent + steps) % extent
    spread = [len(starts)] + [1] * (cache.ndim - 1)
    spread[axis] = len(steps)
    return cache.scatter_(axis, places.reshape(spread).expand_as(update), update)


def one_hot(indices: Tensor, depth: Array, values: Array, *, axis: int = -1) -> Tensor:
    classes = int(depth.item())
    named = _from_front(indices.long(), classes)
    if indices.dtype == torch.uint64 or ((named < 0) | (named >= classes)).any():
        raise NotImplementedError("PyTorch's one_hot takes only indices that name a class")
    return to_torch(values)[functional.one_hot(named, classes)].movedim(-1, axis)


def compress(x: Tensor, condition: Tensor, *, axis: int | None = None) -> Tensor:
    if axis is None:
        return x.reshape(-1).narrow(0, 0, len(condition)).masked_select(condition)
    return x.narrow(axis, 0, len(condition))[(*[slice(None)] * (axis % x.ndim), condition)]


def nonzero(x: Tensor) -> Tensor:
    return torch.nonzero(x).T


def unique(x: Tensor, *, axis: int | None = None, sorted: int = 1) -> tuple[Tensor, ...]:
    if not sorted:
        raise NotImplementedError("PyTorch has no order of first occurrence")
    if len(opconform.expected()) == 1:
        return (torch.unique(x, dim=axis),)
    values, inverse, counts = torch.unique(x, return_inverse=True, return_counts=True, dim=axis)
    inverse = inverse.reshape(-1)
    places = torch.arange(len(inverse), device=x.device)
    firsts = torch.empty_like(counts).scatter_reduce_(
        0, inverse, places, "amin", include_self=False
    )
    return values, firsts, inverse, counts


declare("gather", gather, tensors=2, variants={"kernel": ("index_select", "index")}, validates=True)
declare("gather_elements", gather_elements, tensors=2, out=True, validates=True)
declare("gather_nd", gather_nd, tensors=2)
_declare_scatter("scatter_elements", scatter_elements_)
_declare_scatter("scatter_nd", scatter_nd_)
_declare_scatter("tensor_scatter", tensor_scatter_)
declare("one_hot", one_hot)
declare("compress", compress, tensors=2)
declare("nonzero", nonzero)
declare("unique", unique)
