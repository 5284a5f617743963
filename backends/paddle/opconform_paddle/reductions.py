"""Reductions, scans and orderings."""

from __future__ import annotations

from typing import Any

import paddle

import opconform
from opconform.arguments import Array, reduced_axes, require_elements_to_reduce

from . import dtypes
from .network import Function, Graph, Network, Tensor, direct


def reduction(name: str, function: Function, *, has_identity: bool = True) -> Network:
    def build(
        graph: Graph,
        data: Array,
        axes: Array | None = None,
        *,
        keepdims: int = 1,
        noop_with_empty_axes: int = 0,
    ) -> Tensor:
        axis = reduced_axes(axes, noop_with_empty_axes)
        if not has_identity:
            require_elements_to_reduce(data.shape, axis)
        return function(graph.tensor(data), axis=axis, keepdim=bool(keepdims))

    return Network(name, build, validates=True, data_inputs=1 if has_identity else 0)


def of_floats(function: Function, **fixed: Any) -> Function:
    def call(x: Tensor, **keywords: Any) -> Tensor:
        if paddle.is_integer(x):
            raise NotImplementedError("Paddle has no such reduction with an integer result")
        return function(x, **fixed, **keywords)

    return call


def position(name: str, function: Function) -> Network:
    def call(x: Tensor, axis: int = 0, keepdims: int = 1, select_last_index: int = 0) -> Tensor:
        if select_last_index:
            raise NotImplementedError("Paddle gives the first of equal elements")
        return function(x, axis, bool(keepdims))

    return direct(name, call)


def scan(name: str, function: Function) -> Network:
    def call(x: Tensor, axis: Array, exclusive: int = 0, reverse: int = 0) -> Tensor:
        if exclusive or reverse:
            raise NotImplementedError("Paddle's scans are inclusive, and run forwards")
        return function(x, axis.item(), dtype=dtypes.name_of(x.dtype))

    return direct(name, call)


def topk(x: Tensor, k: Array, axis: int = -1, largest: int = 1, sorted: int = 1) -> Tensor:
    return tuple(paddle.topk(x, k.item(), axis, bool(largest), bool(sorted)))


def sort(x: Tensor, axis: int = -1, descending: int = 0, stable: int = 1) -> Tensor:
    functions = (paddle.sort, paddle.argsort)[: len(opconform.expected())]
    return tuple(function(x, axis, bool(descending), bool(stable)) for function in functions)


def var(
    x: Tensor, axis: tuple[int, ...] | None = None, correction: float = 0.0, keepdims: int = 0
) -> Tensor:
    return paddle.var(x, axis, keepdim=bool(keepdims), correction=correction)


NETWORKS = (
    reduction("reduce_sum", lambda x, **keywords: paddle.sum(x, dtype=x.dtype, **keywords)),
    reduction("reduce_prod", paddle.prod),
    reduction("reduce_mean", of_floats(paddle.mean)),
    reduction("reduce_max", paddle.max, has_identity=False),
    reduction("reduce_min", paddle.min, has_identity=False),
    reduction("reduce_l1", of_floats(paddle.linalg.vector_norm, p=1)),
    reduction("reduce_l2", of_floats(paddle.linalg.vector_norm, p=2)),
    reduction("reduce_logsumexp", of_floats(paddle.logsumexp)),
    position("argmax", paddle.argmax),
    position("argmin", paddle.argmin),
    scan("cumsum", paddle.cumsum),
    scan("cumprod", paddle.cumprod),
    direct("topk", topk),
    direct("sort", sort),
    direct("var", var),
)
