"""Casts and quantization."""

from __future__ import annotations

import warnings

import torch
from torch import Tensor

from opconform.arguments import Array

from .declaring import declare
from .device import DTYPES

warnings.filterwarnings("ignore", "torch.quantize_per_tensor")

_QUANTIZED = {torch.uint8: torch.quint8, torch.int8: torch.qint8, torch.int32: torch.qint32}

# PyTorch has one cast to each float8, and whether it saturates depends on the release.
_SATURATES = {
    dtype: bool(torch.tensor(1e6).to(dtype).float().isfinite())
    for name, dtype in DTYPES.items()
    if name.startswith("float8")
}


def _dtype(name: str) -> torch.dtype:
    if name not in DTYPES:
        raise NotImplementedError(f"PyTorch has no {name}")
    return DTYPES[name]


def _convert(x: Tensor, to: torch.dtype, saturate: int, out: Tensor | None) -> Tensor:
    if to == DTYPES.get("float8_e8m0fnu"):
        raise NotImplementedError("PyTorch's cast to float8_e8m0fnu is none of ONNX's")
    if _SATURATES.get(to, saturate) != saturate:
        raise NotImplementedError("PyTorch's cast to this float8 has the other overflow rule")
    return x.to(to, copy=True) if out is None else out.copy_(x)


def cast(
    x: Tensor, *, to: str, saturate: int = 1, round_mode: str = "up", out: Tensor | None = None
) -> Tensor:
    return _convert(x, _dtype(to), saturate, out)


def cast_like(x: Tensor, target: Array, *, saturate: int = 1, round_mode: str = "up") -> Tensor:
    return _convert(x, _dtype(target.dtype.name), saturate, None)


def bitcast(x: Tensor, *, to: str) -> Tensor:
    if _dtype(to).itemsize != x.itemsize:
        raise NotImplementedError("a view of another width changes the shape")
    return x.view(_dtype(to))


def _scales_and_zero_points(
    x: Tensor, scale: Array, zero_point: Array | None, block_size: int
) -> tuple[Tensor, Tensor]:
    if block_size != 0 or scale.dtype.name != "float32":
        raise NotImplementedError("PyTorch quantizes per tensor or per axis, with float32 scales")
    scales = torch.tensor(scale, dtype=torch.float64, device=x.device)
    if zero_point is None:
        return scales, torch.zeros_like(scales, dtype=torch.int64)
    return scales, torch.tensor(zero_point, dtype=torch.int64, device=x.device)


def quantize_linear(
    x: Tensor,
    scale: Array,
    zero_point: Array | None = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: str = "uint8",
    precision: str = "float32",
    saturate: int = 1,
) -> Tensor:
    to = _QUANTIZED.get(_dtype(output_dtype if zero_point is None else zero_point.dtype.name))
    if to is None or x.dtype != torch.float32 or precision != "float32":
        raise NotImplementedError("PyTorch quantizes float32 to int8 and uint8")
    scales, zero_points = _scales_and_zero_points(x, scale, zero_point, block_size)
    if zero_points.any():
        raise NotImplementedError("PyTorch adds the zero point before it rounds, and ONNX after")
    if scales.numel() == 1:
        return torch.quantize_per_tensor(x, scales.item(), 0, to).int_repr()
    return torch.quantize_per_channel(x, scales, zero_points, axis % x.ndim, to).int_repr()


def dequantize_linear(
    x: Tensor,
    scale: Array,
    zero_point: Array | None = None,
    *,
    axis: int = 1,
    block_size: int = 0,
    output_dtype: str = "float32",
) -> Tensor:
    if x.dtype not in _QUANTIZED or output_dtype != "float32":
        raise NotImplementedError("PyTorch dequantizes int8, uint8 and int32 to float32")
    scales, zero_points = _scales_and_zero_points(x, scale, zero_point, block_size)
    if scales.numel() == 1:
        quantized = torch._make_per_tensor_quantized_tensor(x, scales.item(), int(zero_points))
    else:
        quantized = torch._make_per_channel_quantized_tensor(x, scales, zero_points, axis % x.ndim)
    return quantized.dequantize()


declare("cast", cast, out=True)
declare("cast_like", cast_like)
declare("bitcast", bitcast)
declare("quantize_linear", quantize_linear)
declare("dequantize_linear", dequantize_linear)
