"""Elementwise arithmetic, comparisons and logic."""

from __future__ import annotations

import functools
import inspect
import operator

import paddle

from opconform.arguments import Array

from . import dtypes
from .network import Function, Graph, Network, Tensor, direct

_DIVIDE_CAN_TRUNCATE = "rounding_mode" in inspect.signature(paddle.divide).parameters
_METHODS = (
    *("abs", "neg", "sign", "ceil", "floor", "round", "trunc", "reciprocal", "sqrt", "rsqrt"),
    *("exp", "expm1", "log", "log1p", "log2", "log10", "erf", "sigmoid"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"),
    *("asinh", "acosh", "atanh"),
)


def unary(name: str) -> Network:
    def build(graph: Graph, x: Array, *, in_place: bool = False) -> Tensor:
        return getattr(paddle.tensor, f"{name}_" if in_place else name)(graph.tensor(x))

    return Network(name, build, in_place=hasattr(paddle.tensor, f"{name}_"), data_inputs=1)


def binary(name: str, function: Function, overwrite: Function, with_number: Function) -> Network:
    def build(graph: Graph, a: Array, b: Array, *, operand: str, in_place: bool = False) -> Tensor:
        if operand == "number" and b.ndim == 0 and not in_place:
            return with_number(graph.tensor(a), b.item())
        return (overwrite if in_place else function)(graph.tensor(a), graph.tensor(b))

    return Network(name, build, {"operand": ("tensor", "number")}, validates=True, in_place=True)


def pairwise(name: str, function: Function) -> Network:
    return direct(name, function, tensors=2, validates=True)


def folded(name: str, function: Function) -> Network:
    def build(graph: Graph, *operands: Array) -> Tensor:
        if len(operands) == 1:
            raise NotImplementedError("Paddle's op takes two operands")
        return functools.reduce(function, map(graph.tensor, operands))

    return Network(name, build)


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


def power(x: Tensor, y: Tensor) -> Tensor:
    if x.dtype != y.dtype:
        raise NotImplementedError("Paddle's pow does not keep the dtype of the base")
    return paddle.pow(x, y)


def mod(x: Tensor, y: Tensor, *, fmod: int = 0) -> Tensor:
    if fmod:
        raise NotImplementedError("Paddle's mod takes the sign of the divisor")
    return paddle.mod(x, y)


def bit_shift(x: Tensor, y: Tensor, *, direction: str) -> Tensor:
    shift = paddle.bitwise_left_shift if direction == "LEFT" else paddle.bitwise_right_shift
    return shift(x, y)


def isinf(x: Tensor, *, detect_negative: int = 1, detect_positive: int = 1) -> Tensor:
    if detect_negative and detect_positive:
        return paddle.isinf(x)
    if not detect_negative and not detect_positive:
        raise NotImplementedError("Paddle has no test for neither infinity")
    return paddle.isneginf(x) if detect_negative else paddle.isposinf(x)


def clip(x: Tensor, low: Array | None = None, high: Array | None = None) -> Tensor:
    if low is not None and high is not None and not low <= high:
        raise NotImplementedError("Paddle's clip wants its bounds in order")
    return paddle.clip(x, *(None if bound is None else bound.item() for bound in (low, high)))


def add_n(graph: Graph, *operands: Array) -> Tensor:
    if len({operand.shape for operand in operands}) > 1:
        raise NotImplementedError("Paddle's add_n does not broadcast")
    return paddle.add_n([graph.tensor(operand) for operand in operands])


def cast(x: Tensor, *, to: str, **_for_float8: object) -> Tensor:
    if to.startswith("float8"):
        raise NotImplementedError("Paddle does not define how a cast to float8 saturates")
    return paddle.cast(x, dtypes.require(to))


NETWORKS = (
    *map(unary, _METHODS),
    binary("add", paddle.add, paddle.Tensor.add_, operator.add),
    binary("sub", paddle.subtract, paddle.Tensor.subtract_, operator.sub),
    binary("mul", paddle.multiply, paddle.Tensor.multiply_, operator.mul),
    binary("div", divide, of_floats(paddle.Tensor.divide_), of_floats(operator.truediv)),
    direct("pow", power, tensors=2),
    direct("mod", mod, tensors=2),
    direct("remainder", paddle.remainder, tensors=2),
    direct("floor_divide", paddle.floor_divide, tensors=2),
    pairwise("atan2", paddle.atan2),
    pairwise("hypot", paddle.hypot),
    pairwise("copysign", paddle.copysign),
    pairwise("logaddexp", paddle.logaddexp),
    pairwise("equal", paddle.equal),
    pairwise("less", paddle.less_than),
    pairwise("less_equal", paddle.less_equal),
    pairwise("greater", paddle.greater_than),
    pairwise("greater_equal", paddle.greater_equal),
    pairwise("logical_and", paddle.logical_and),
    pairwise("logical_or", paddle.logical_or),
    pairwise("logical_xor", paddle.logical_xor),
    pairwise("bitwise_and", paddle.bitwise_and),
    pairwise("bitwise_or", paddle.bitwise_or),
    pairwise("bitwise_xor", paddle.bitwise_xor),
    direct("logical_not", paddle.logical_not),
    direct("bitwise_not", paddle.bitwise_not),
    direct("bit_shift", bit_shift, tensors=2),
    direct("isnan", paddle.isnan),
    direct("isinf", isinf),
    direct("where", paddle.where, tensors=3),
    direct("clip", clip),
    direct("cast", cast),
    direct("cast_like", lambda x, like, **keywords: cast(x, to=like.dtype.name, **keywords)),
    folded("max", paddle.maximum),
    folded("min", paddle.minimum),
    Network("sum", add_n),
)
