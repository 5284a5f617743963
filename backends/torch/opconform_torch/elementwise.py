"""Copies, to the same dtype or another."""

from __future__ import annotations

from torch import Tensor

from .declaring import declare
from .device import DTYPES


def assign(x: Tensor, *, out: Tensor | None = None) -> Tensor:
    return x.clone() if out is None else out.copy_(x)


def cast(x: Tensor, *, to: str, out: Tensor | None = None) -> Tensor:
    return x.to(DTYPES[to], copy=True) if out is None else out.copy_(x)


declare("assign", assign, out=True)
declare("cast", cast, out=True)
