"""Ops that treat each element alone."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from .declaring import Function, declare
from .device import DTYPES


def unary(name: str) -> None:
    in_place = getattr(Tensor, f"{name}_")
    declare(name, getattr(torch, name), out=True, in_place=in_place, validates=True)


def binary(name: str, function: Function, in_place: Function) -> None:
    def with_operand(target: Function) -> Function:
        def call(a: Tensor, b: Tensor, *, operand: str, **keywords: Any) -> Any:
            return target(a, b.item() if operand == "number" and b.ndim == 0 else b, **keywords)

        return call

    declare(
        name,
        with_operand(function),
        tensors=2,
        out=True,
        in_place=with_operand(in_place),
        variants={"operand": ("tensor", "number")},
        validates=True,
    )


def truncating_integers(divide: Function) -> Function:
    def call(a: Tensor, b: Any, **keywords: Any) -> Any:
        exact = a.is_floating_point() or a.is_complex()
        return divide(a, b, rounding_mode=None if exact else "trunc", **keywords)

    return call


def assign(x: Tensor, *, out: Tensor | None = None) -> Tensor:
    return x.clone() if out is None else out.copy_(x)


def cast(x: Tensor, *, to: str, out: Tensor | None = None) -> Tensor:
    return x.to(DTYPES[to], copy=True) if out is None else out.copy_(x)


declare("assign", assign, out=True)
declare("cast", cast, out=True)
unary("exp")
unary("sqrt")
unary("tanh")
binary("add", torch.add, Tensor.add_)
binary("mul", torch.mul, Tensor.mul_)
binary("div", truncating_integers(torch.div), truncating_integers(Tensor.div_))
