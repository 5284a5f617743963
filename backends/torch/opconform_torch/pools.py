"""Sliding and global pools."""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor

import opconform
from opconform.windows import Window, forward_window

from .convolutions import for_spatial_axes
from .declaring import declare


def _read(x: Tensor, attributes: dict[str, Any], *, dilates: bool = False) -> tuple[Window, bool]:
    """The window, and whether the count of windows rounds up."""
    window = forward_window(x.shape[2:], attributes["kernel_shape"], attributes)
    if window.before != window.after or any(
        2 * pad > size for pad, size in zip(window.before, window.kernel)
    ):
        raise NotImplementedError("PyTorch pads both ends alike, by at most half the kernel")
    if not dilates and max(window.dilations) > 1:
        raise NotImplementedError("PyTorch dilates only max_pool")
    _require_channels(x)
    explicit = attributes.get("auto_pad", "NOTSET") == "NOTSET"
    return window, explicit and bool(attributes.get("ceil_mode"))


def _require_channels(x: Tensor) -> None:
    if x.shape[1] == 0:
        raise NotImplementedError("PyTorch pools at least one channel")


def average_pool(x: Tensor, *, count_include_pad: int = 0, **attributes: Any) -> Any:
    function = for_spatial_axes(x, "avg_pool{}d")
    window, rounds_up = _read(x, attributes)
    return function(
        x, window.kernel, window.strides, window.before, rounds_up, bool(count_include_pad)
    )


def max_pool(x: Tensor, *, storage_order: int = 0, **attributes: Any) -> Any:
    function = for_spatial_axes(x, "max_pool{}d")
    window, rounds_up = _read(x, attributes, dilates=True)
    arguments = x, window.kernel, window.strides, window.before, window.dilations, rounds_up
    if len(opconform.expected()) < 2:
        return function(*arguments)
    if storage_order:
        raise NotImplementedError("PyTorch numbers the elements by rows")
    values, indices = function(*arguments, return_indices=True)
    # PyTorch starts again from 0 in each channel.
    channels = torch.arange(x.shape[0] * x.shape[1], device=x.device)
    starts = channels.reshape(*x.shape[:2], *[1] * (x.ndim - 2)) * math.prod(x.shape[2:])
    return values, indices + starts


def lp_pool(x: Tensor, *, p: int = 2, **attributes: Any) -> Any:
    function = for_spatial_axes(x, "lp_pool{}d")
    window, rounds_up = _read(x, attributes)
    if any(window.before):
        raise NotImplementedError("PyTorch's lp_pool has no pads")
    kernel = window.kernel[0] if x.ndim == 3 else window.kernel
    # PyTorch defines it on the powers themselves, not on their magnitudes.
    return function(x.abs() if p % 2 else x, p, kernel, window.strides, rounds_up)


def global_average_pool(x: Tensor) -> Any:
    return for_spatial_axes(x, "adaptive_avg_pool{}d")(x, 1)


def global_max_pool(x: Tensor) -> Any:
    _require_channels(x)
    return for_spatial_axes(x, "adaptive_max_pool{}d")(x, 1)


def global_lp_pool(x: Tensor, *, p: int = 2) -> Any:
    return torch.linalg.vector_norm(x, p, list(range(2, x.ndim)), keepdim=True)


for _pool in (
    average_pool,
    max_pool,
    lp_pool,
    global_average_pool,
    global_max_pool,
    global_lp_pool,
):
    declare(_pool.__name__, _pool)
