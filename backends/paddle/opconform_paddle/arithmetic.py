"""Elementwise ops, reductions and matrix products."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable

import paddle

from opconform.arguments import Array, reduced_axes, require_elements_to_reduce

from . import dtypes
from .network import Graph, Network, Tensor

Function = Callable[..., Tensor]

_DIVIDE_CAN_TRUNCATE = "rounding_mode" in inspect.signature(paddle.divide).parameters


def unary(name: str) -> Network:
    def build(graph: Graph, x: Array, *, in_place: bool = False) -> Tensor:
        return getattr(graph.tensor(x), f"{name}_" if in_place else name)()

    return Network(name, build, in_place=True)


def binary(name: str, function: Function, overwrite: Function, with_number: Function) -> Network:
    def build(graph: Graph, a: Array, b: Array, *, operand: str, in_place: bool = False) -> Tensor:
        if operand == "number" and b.ndim == 0 and not in_place:
            return with_number(graph.tensor(a), b.item())
        return (overwrite if in_place else function)(graph.tensor(a), graph.tensor(b))

    return Network(name, build, {"operand": ("tensor", "number")}, validates=True, in_place=True)


def divide(x: Tensor, y: Tensor) -> Tensor:
    if not paddle.is_integer(x):
        return paddle.divide(x, y)
    if not _DIVIDE_CAN_TRUNCATE:
        raise NotImplementedError("this version of Paddle has no division that truncates")
    return paddle.divide(x, y, rounding_mode="trunc")


def of_floats(divide: Function) -> Function:
    def call(x: Tensor, y: Tensor) -> Tensor:
        if paddle.is_integer(x):
            raise NotImplementedError(
                "Paddle has integer division only of two tensors into a third"
            )
        return divide(x, y)

    return call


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

    return Network(name, build, validates=True)


def cast(graph: Graph, x: Array, *, to: str, saturate: int = 1, round_mode: str = "up") -> Tensor:
    if to.startswith("float8"):
        raise NotImplementedError("Paddle's cast has no setting for what overflows a float8")
    return paddle.cast(graph.tensor(x), dtypes.require(to))


def softmax(graph: Graph, x: Array, *, axis: int = -1) -> Tensor:
    return paddle.nn.functional.softmax(graph.tensor(x), axis)


def matmul(graph: Graph, a: Array, b: Array) -> Tensor:
    return paddle.matmul(graph.tensor(a), graph.tensor(b))


NETWORKS = (
    unary("exp"),
    unary("sqrt"),
    unary("tanh"),
    binary("add", paddle.add, paddle.Tensor.add_, operator.add),
    binary("mul", paddle.multiply, paddle.Tensor.multiply_, operator.mul),
    binary("div", divide, of_floats(paddle.Tensor.divide_), of_floats(operator.truediv)),
    reduction("reduce_sum", lambda x, **keywords: paddle.sum(x, dtype=x.dtype, **keywords)),
    reduction("reduce_max", paddle.max, has_identity=False),
    Network("cast", cast),
    Network("softmax", softmax, validates=True),
    Network("matmul", matmul, validates=True),
)
