"""Functions of one, two or more operands that broadcast."""

from __future__ import annotations

import math
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from .declaring import Function, declare

ANY_NUMBER = 1 << 16


def unary(name: str) -> None:
    in_place = getattr(Tensor, f"{name}_")
    declare(name, getattr(torch, name), out=True, in_place=in_place, validates=True)


def binary(name: str, function: Function, in_place: Function | None, numbers: bool = True) -> None:
    """`numbers` says that the second operand may be a Python number."""

    def with_operand(target: Function) -> Function:
        def call(a: Tensor, b: Tensor, *, operand: str = "tensor", **keywords: Any) -> Any:
            return target(a, b.item() if operand == "number" and b.ndim == 0 else b, **keywords)

        return call

    declare(
        name,
        with_operand(function),
        tensors=2,
        out=True,
        in_place=with_operand(in_place) if in_place else None,
        variants={"operand": ("tensor", "number")} if numbers else None,
        validates=True,
    )


def truncating_integers(divide: Function) -> Function:
    def call(a: Tensor, b: Any, **keywords: Any) -> Any:
        exact = a.is_floating_point() or a.is_complex()
        return divide(a, b, rounding_mode=None if exact else "trunc", **keywords)

    return call


def keeping_dtype(function: Function) -> Function:
    def call(a: Tensor, b: Any, **keywords: Any) -> Any:
        if torch.result_type(a, b) != a.dtype:
            raise NotImplementedError("PyTorch gives this exponent's result another dtype")
        if not isinstance(b, Tensor):
            limits = (torch.finfo if a.is_floating_point() else torch.iinfo)(a.dtype)
            if math.isfinite(b) and not limits.min <= b <= limits.max:
                raise NotImplementedError("PyTorch takes no number past the tensor's range")
        return function(a, b, **keywords)

    return call


def mod(a: Tensor, b: Any, *, fmod: int = 0, out: Tensor | None = None) -> Tensor:
    return torch.fmod(a, b, out=out) if fmod else torch.remainder(a, b, out=out)


def bit_shift(a: Tensor, b: Any, *, direction: str, out: Tensor | None = None) -> Tensor:
    shift = torch.bitwise_left_shift if direction == "LEFT" else torch.bitwise_right_shift
    return shift(a, b, out=out)


def isinf(x: Tensor, *, detect_negative: int = 1, detect_positive: int = 1) -> Tensor:
    if detect_negative:
        return torch.isinf(x) if detect_positive else torch.isneginf(x)
    if detect_positive:
        return torch.isposinf(x)
    raise NotImplementedError("PyTorch has no test for neither infinity")


def clip(
    x: Tensor,
    low: Tensor | None = None,
    high: Tensor | None = None,
    *,
    operand: str,
    out: Tensor | None = None,
) -> Tensor:
    if low is None and high is None:
        raise NotImplementedError("PyTorch's clamp needs a bound")
    bounds: list[Any] = [
        each.item() if operand == "number" and each is not None else each for each in (low, high)
    ]
    return torch.clamp(x, *bounds, out=out)


def in_pairs(name: str, function: Function) -> None:
    def call(first: Tensor, *others: Tensor) -> Tensor:
        if not others:
            raise NotImplementedError("PyTorch's kernel takes two operands")
        result: Tensor = reduce(function, others, first)
        return result

    declare(name, call, tensors=ANY_NUMBER, validates=True)


def stacked(name: str, reduction: Function) -> None:
    def call(*operands: Tensor) -> Tensor:
        result: Tensor = reduction(torch.stack(torch.broadcast_tensors(*operands)), 0)
        return result

    declare(name, call, tensors=ANY_NUMBER, validates=True)


for _name in (
    *("abs", "neg", "sign", "ceil", "floor", "round", "trunc", "bitwise_not", "logical_not"),
    *("exp", "expm1", "log", "log1p", "log2", "log10", "sqrt", "rsqrt", "reciprocal", "erf"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sigmoid"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
):
    unary(_name)
for _name in (
    *("add", "sub", "mul", "remainder", "floor_divide", "copysign"),
    *("bitwise_and", "bitwise_or", "bitwise_xor"),
):
    binary(_name, getattr(torch, _name), getattr(Tensor, f"{_name}_"))
for _name in ("atan2", "hypot", "logical_and", "logical_or", "logical_xor"):
    binary(_name, getattr(torch, _name), getattr(Tensor, f"{_name}_"), numbers=False)
for _name in ("greater", "greater_equal", "less", "less_equal"):
    binary(_name, getattr(torch, _name), None)
binary("equal", torch.eq, None)
binary("logaddexp", torch.logaddexp, None, numbers=False)
binary("div", truncating_integers(torch.div), truncating_integers(Tensor.div_))
binary("pow", keeping_dtype(torch.pow), keeping_dtype(Tensor.pow_))
binary("mod", mod, None)
binary("bit_shift", bit_shift, None)
declare("isnan", torch.isnan)
declare("isinf", isinf)
declare("clip", clip, tensors=3, out=True, variants={"operand": ("tensor", "number")})
declare("where", torch.where, tensors=3, out=True, validates=True)
in_pairs("max", torch.maximum)
in_pairs("min", torch.minimum)
stacked("sum", torch.sum)
stacked("mean", torch.mean)
