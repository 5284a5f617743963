"""Both padding ops, in the forms that PyTorch has."""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from opconform.arguments import Array, pad_widths

from .declaring import declare

Widths = list[tuple[int, int]]

_MODES = {"constant": "constant", "reflect": "reflect", "edge": "replicate", "wrap": "circular"}


def _last_axis_first(widths: Widths) -> list[int]:
    return [amount for pair in reversed(widths) for amount in pair]


def _require_within_limits(extent: int, widths: tuple[int, int], mode: str) -> None:
    if mode == "reflect" and max(widths) >= extent:
        raise NotImplementedError("PyTorch reflects by less than the extent")
    if mode == "circular" and max(widths) > extent:
        raise NotImplementedError("PyTorch wraps at most once")
    if extent == 0 or extent + sum(widths) == 0:
        raise NotImplementedError("PyTorch pads from or to an empty axis in constant mode only")


def _pad(x: Tensor, widths: Widths, mode: str, value: Any) -> Tensor:
    if mode == "constant":
        # functional.pad leads to this kernel too, but turns the value into a float on the way.
        return torch.constant_pad_nd(x, _last_axis_first(widths), value)
    # The other modes take one to three axes at the end, behind a batch and a channel axis.
    padded = [axis for axis, pair in enumerate(widths) if pair != (0, 0)] or [x.ndim - 1]
    if x.ndim == 0 or len(padded) > 3:
        raise NotImplementedError("PyTorch pads one to three axes, except in constant mode")
    shape = x.shape
    for axis in padded:
        _require_within_limits(shape[axis], widths[axis], mode)
    amounts = _last_axis_first([widths[axis] for axis in padded])
    leading = x.ndim - len(padded)
    last = list(range(leading, x.ndim))
    moved = x if padded == last else x.movedim(padded, last)
    if leading in (1, 2) and x.numel() > 0:
        result = functional.pad(moved, amounts, mode)
    else:
        batch = moved.shape[:leading]
        folded = moved.reshape(math.prod(batch), 1, *moved.shape[leading:])
        result = functional.pad(folded, amounts, mode)
        result = result.reshape(*batch, *result.shape[2:])
    return result if padded == last else result.movedim(last, padded)


def pad(
    data: Tensor,
    pads: Array,
    constant_value: Array | None = None,
    axes: Array | None = None,
    *,
    mode: str = "constant",
) -> Tensor:
    value = 0 if constant_value is None else constant_value.item()
    return _pad(data, pad_widths(data.ndim, pads, axes), _MODES[mode], value)


def pad3d(
    x: Tensor, pads: Array, *, mode: str = "constant", value: float = 0, data_format: str = "NCDHW"
) -> Tensor:
    pairs = dict(zip("WHD" if x.ndim > 3 else "L", map(tuple, pads.reshape(-1, 2).tolist())))
    if mode == "circular" and any(min(pair) < 0 < max(pair) for pair in pairs.values()):
        raise NotImplementedError("PyTorch crops before it wraps, and pad3d after")
    return _pad(x, [pairs.get(axis, (0, 0)) for axis in data_format], mode, value)


def center_crop_pad(x: Tensor, shape: Array, *, axes: tuple[int, ...] | None = None) -> Tensor:
    widths = [(0, 0)] * x.ndim
    for axis, extent in zip(axes or range(x.ndim), shape.tolist()):
        change = extent - x.shape[axis]
        before = math.trunc(change / 2)
        widths[axis] = before, change - before
    return _pad(x, widths, "constant", 0)


declare("center_crop_pad", center_crop_pad)
declare("pad", pad)
declare("pad3d", pad3d)
