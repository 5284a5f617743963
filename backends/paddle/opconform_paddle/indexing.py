"""Ops that read or write the elements that another tensor names."""

from __future__ import annotations

import paddle

import opconform
from opconform.arguments import Array

from .network import Graph, Network, Tensor, direct

_REDUCTIONS = {"none": "assign", "add": "add", "mul": "mul", "max": "amax", "min": "amin"}


def gather(x: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    if indices.ndim > 1:
        raise NotImplementedError("Paddle gathers by a scalar or a vector of indices")
    return paddle.gather(x, indices, axis)


def gather_elements(x: Tensor, indices: Tensor, axis: int = 0) -> Tensor:
    return paddle.take_along_axis(x, indices, axis, broadcast=False)


def gather_nd(graph: Graph, x: Array, indices: Array, *, batch_dims: int = 0) -> Tensor:
    if batch_dims:
        raise NotImplementedError("Paddle's gather_nd has no batch axes")
    # The last extent of the indices decides the rank of the result, so it cannot be left open.
    return paddle.gather_nd(graph.tensor(x), graph.parameter(indices))


def scatter_elements(
    x: Tensor, indices: Tensor, updates: Tensor, axis: int = 0, reduction: str = "none"
) -> Tensor:
    return paddle.put_along_axis(x, indices, updates, axis, _REDUCTIONS[reduction], broadcast=False)


def scatter_nd(
    graph: Graph, x: Array, indices: Array, updates: Array, *, reduction: str = "none"
) -> Tensor:
    if reduction != "add":
        raise NotImplementedError("Paddle scatters slices only by adding them")
    return paddle.scatter_nd_add(
        graph.tensor(x), graph.parameter(indices), graph.parameter(updates)
    )


def compress(graph: Graph, x: Array, condition: Array, axis: int | None = None) -> Tensor:
    if axis is not None or condition.size != x.size:
        raise NotImplementedError("Paddle's masked_select has a flag for each element")
    return paddle.masked_select(graph.tensor(x), graph.tensor(condition.reshape(x.shape)))


def unique(x: Tensor, axis: int | None = None, sorted: int = 1) -> Tensor:
    if not sorted:
        raise NotImplementedError("Paddle has no order of first occurrence")
    wanted = len(opconform.expected())
    return paddle.unique(x, wanted > 1, wanted > 2, wanted > 3, axis)


NETWORKS = (
    direct("unique", unique),
    direct("gather", gather, tensors=2),
    direct("gather_elements", gather_elements, tensors=2),
    Network("gather_nd", gather_nd),
    direct("scatter_elements", scatter_elements, tensors=3),
    Network("scatter_nd", scatter_nd),
    direct("nonzero", lambda x: paddle.transpose(paddle.nonzero(x), [1, 0])),
    Network("compress", compress),
)
