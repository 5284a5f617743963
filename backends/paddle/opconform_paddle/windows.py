"""Convolutions and pools, over one to three spatial axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paddle.nn import functional

import opconform

from .network import Function, Network, Tensor, direct


def _of_rank(name: str, x: Tensor) -> Function:
    """`name` has {} for the number of spatial axes."""
    named = name.format(x.ndim - 2)
    function: Function | None = getattr(functional, named, None)
    if function is None:
        raise NotImplementedError(f"Paddle has no {named}")
    return function


def _padding(auto_pad: str, pads: Sequence[int]) -> Any:
    if auto_pad == "SAME_LOWER":
        raise NotImplementedError("Paddle puts the odd element of padding last")
    if auto_pad != "NOTSET":
        return auto_pad.removesuffix("_UPPER")
    before, after = pads[: len(pads) // 2], pads[len(pads) // 2 :]
    if before == after:
        return list(before) or 0
    return [amount for pair in zip(before, after) for amount in pair]


def conv(
    x: Tensor,
    w: Tensor,
    bias: Tensor | None = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Sequence[int] = (),
    group: int = 1,
    kernel_shape: Sequence[int] = (),
    pads: Sequence[int] = (),
    strides: Sequence[int] = (),
) -> Tensor:
    padding = _padding(auto_pad, pads)
    convolve = _of_rank("conv{}d", x)
    return convolve(x, w, bias, list(strides) or 1, padding, list(dilations) or 1, group)


def conv_transpose(
    x: Tensor,
    w: Tensor,
    bias: Tensor | None = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Sequence[int] = (),
    group: int = 1,
    kernel_shape: Sequence[int] = (),
    output_padding: Sequence[int] = (),
    output_shape: Sequence[int] = (),
    pads: Sequence[int] = (),
    strides: Sequence[int] = (),
) -> Tensor:
    if output_shape or auto_pad.startswith("SAME"):
        raise NotImplementedError("Paddle does not derive pads from the shape of the result")
    return _of_rank("conv{}d_transpose", x)(
        x,
        w,
        bias,
        stride=list(strides) or 1,
        padding=_padding(auto_pad, pads),
        output_padding=list(output_padding) or 0,
        dilation=list(dilations) or 1,
        groups=group,
    )


def pool(name: str, paddle_name: str) -> Network:
    def call(
        x: Tensor,
        *,
        kernel_shape: Sequence[int],
        auto_pad: str = "NOTSET",
        ceil_mode: int = 0,
        count_include_pad: int = 0,
        dilations: Sequence[int] = (),
        p: int = 2,
        pads: Sequence[int] = (),
        storage_order: int = 0,
        strides: Sequence[int] = (),
    ) -> Tensor:
        if max(dilations, default=1) > 1:
            raise NotImplementedError("Paddle's pools have no dilation")
        if ceil_mode:
            raise NotImplementedError(
                "Paddle's ceil_mode keeps a window that starts in the padding"
            )
        if len(opconform.expected()) > 1:
            raise NotImplementedError("Paddle's indices count within one channel")
        counting = {"exclusive": not count_include_pad} if name == "average_pool" else {}
        window = list(kernel_shape), list(strides) or 1, _padding(auto_pad, pads)
        norm = [p] if name == "lp_pool" else []
        return _of_rank(paddle_name, x)(x, *norm, *window, **counting)

    return direct(name, call)


NETWORKS = (
    direct("conv", conv, weights=2),
    direct("conv_transpose", conv_transpose, weights=2),
    pool("lp_pool", "lp_pool{}d"),
    pool("max_pool", "max_pool{}d"),
    pool("average_pool", "avg_pool{}d"),
    direct("global_average_pool", lambda x: _of_rank("adaptive_avg_pool{}d", x)(x, 1)),
    direct("global_max_pool", lambda x: _of_rank("adaptive_max_pool{}d", x)(x, 1)),
)
