"""Copies, to the same dtype or another."""

from __future__ import annotations

from torch import Tensor

from .declaring import declare


def assign(x: Tensor, *, out: Tensor | None = None) -> Tensor:
    return x.clone() if out is None else out.copy_(x)


declare("assign", assign, out=True)
