"""Convolutions, through oneDNN and through PyTorch's own kernels."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from opconform.windows import forward_window, transposed_window

from .declaring import Function, declare


def for_spatial_axes(x: Tensor, pattern: str, module: Any = functional) -> Function:
    """The function whose name is `pattern` with the number of spatial axes filled in."""
    if x.ndim > 5:
        raise NotImplementedError("PyTorch has one to three spatial axes")
    function: Function = getattr(module, pattern.format(x.ndim - 2))
    return function


def _prepare(w: Tensor, onednn: int) -> None:
    if w.shape[0] == 0:
        raise NotImplementedError("PyTorch takes no weights whose first axis is empty")
    torch.backends.mkldnn.enabled = bool(onednn)


def conv(
    x: Tensor, w: Tensor, b: Tensor | None = None, *, group: int = 1, onednn: int, **attributes: Any
) -> Any:
    function = for_spatial_axes(x, "conv{}d")
    _prepare(w, onednn)
    window = forward_window(x.shape[2:], w.shape[2:], attributes)
    shared = list(map(min, window.before, window.after))
    if window.before != window.after:
        sides = list(zip(window.before, window.after, shared))
        x = functional.pad(x, [pad - both for *pads, both in reversed(sides) for pad in pads])
    return function(x, w, b, window.strides, shared, window.dilations, group)


def conv_transpose(
    x: Tensor, w: Tensor, b: Tensor | None = None, *, group: int = 1, onednn: int, **attributes: Any
) -> Any:
    function = for_spatial_axes(x, "conv_transpose{}d")
    _prepare(w, onednn)
    window = transposed_window(x.shape[2:], w.shape[2:], attributes)
    pads, extras, crops = [], [], []
    for before, after, stride, dilation in zip(
        window.before, window.after, window.strides, window.dilations
    ):
        # PyTorch cuts both ends alike, and then gives back less than a stride or a dilation.
        pad = min(before, after + max(stride, dilation) - 1)
        if pad < 0:
            raise NotImplementedError("PyTorch extends the output by less than a stride")
        pads.append(pad)
        extras.append(max(pad - after, 0))
        crops.append(slice(before - pad, min(pad - after, 0) or None))
    return function(x, w, b, window.strides, pads, extras, group, window.dilations)[(..., *crops)]


declare("conv", conv, tensors=3, variants={"onednn": ("1", "0")})
declare("conv_transpose", conv_transpose, tensors=3, variants={"onednn": ("1", "0")})
