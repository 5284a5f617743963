"""Matrix products and convolutions of 8-bit integers."""

from __future__ import annotations

import warnings
from typing import Any

import torch
from torch import Tensor

from opconform.windows import forward_window

from .convolutions import for_spatial_axes
from .declaring import declare

warnings.filterwarnings("ignore", message=".*quantized tensor creation functions.*")


def _in_eights(extents: torch.Size) -> bool:
    return all(extent > 0 and extent % 8 == 0 for extent in extents)


def matmul_integer(a: Tensor, b: Tensor, *zero_points: Tensor | None) -> Tensor:
    if a.ndim != 2 or b.ndim != 2 or b.dtype != torch.int8:
        raise NotImplementedError("_int_mm takes two matrices, and the second in int8")
    if any(each is not None and each.any() for each in zero_points):
        raise NotImplementedError("_int_mm has no zero points")
    if a.is_cuda and (a.dtype != torch.int8 or len(a) <= 16 or not _in_eights(b.shape)):
        raise NotImplementedError("on CUDA, _int_mm takes int8, over 16 rows and multiples of 8")
    return torch._int_mm(a, b)


def _quantized(values: Tensor, scale: Tensor, zero_point: Tensor) -> Tensor:
    """With lists, each value is for one slice along the first axis."""
    if scale.numel() == zero_point.numel() == 1:
        return torch._make_per_tensor_quantized_tensor(values, scale.item(), int(zero_point))
    scales, zero_points = (
        each.flatten().expand(len(values)).contiguous() for each in (scale, zero_point)
    )
    return torch._make_per_channel_quantized_tensor(values, scales.double(), zero_points.long(), 0)


def _require_usual_form(x: Tensor, x_scale: Tensor, w: Tensor, y_zero_point: Tensor) -> None:
    if x.is_cuda:
        raise NotImplementedError("on CUDA, PyTorch has no quantised product of uint8")
    if (x.dtype, w.dtype, y_zero_point.dtype) != (torch.uint8, torch.int8, torch.uint8):
        raise NotImplementedError("PyTorch takes and gives uint8, with weights in int8")
    if x_scale.numel() != 1 or x_scale.dtype != torch.float32:
        raise NotImplementedError("PyTorch has one float32 scale for the first operand")
    if w.numel() == 0:
        raise NotImplementedError("PyTorch packs no empty weights")


def qlinear_matmul(*inputs: Tensor) -> Any:
    a, a_scale, a_zero_point, b, b_scale, b_zero_point, y_scale, y_zero_point = inputs
    _require_usual_form(a, a_scale, b, y_zero_point)
    if a.ndim < 2 or b.ndim != 2:
        raise NotImplementedError("PyTorch multiplies quantised matrices by one matrix")
    packed = torch.ops.quantized.linear_prepack(
        _quantized(b.t().contiguous(), b_scale, b_zero_point)
    )
    x = _quantized(a, a_scale, a_zero_point)
    return torch.ops.quantized.linear(x, packed, y_scale.item(), int(y_zero_point)).int_repr()


def _real_bias(bias: Tensor, x_scale: Tensor, w_scale: Tensor) -> Tensor:
    exact = bias.double() * x_scale.double() * w_scale.double()
    if not torch.equal(exact.float().double(), exact):
        raise NotImplementedError("PyTorch takes the bias in float32, which cannot hold this one")
    return exact.float()


def qlinear_conv(*inputs: Tensor, group: int = 1, **attributes: Any) -> Any:
    x, x_scale, x_zero_point, w, w_scale, w_zero_point, y_scale, y_zero_point, *rest = inputs
    _require_usual_form(x, x_scale, w, y_zero_point)
    pack = for_spatial_axes(x, "conv{}d_prepack", torch.ops.quantized)
    window = forward_window(x.shape[2:], w.shape[2:], attributes)
    if window.before != window.after:
        raise NotImplementedError("PyTorch pads both ends alike")
    bias = _real_bias(rest[0], x_scale, w_scale) if rest else None
    weights = _quantized(w, w_scale, w_zero_point)
    packed = pack(weights, bias, window.strides, window.before, window.dilations, group)
    run = for_spatial_axes(x, "conv{}d", torch.ops.quantized)
    return run(
        _quantized(x, x_scale, x_zero_point), packed, y_scale.item(), int(y_zero_point)
    ).int_repr()


declare("matmul_integer", matmul_integer, tensors=4)
declare("qlinear_matmul", qlinear_matmul, tensors=8)
declare("qlinear_conv", qlinear_conv, tensors=9)
