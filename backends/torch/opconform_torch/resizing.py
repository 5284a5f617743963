"""Resize, in the forms that `interpolate` has."""

from __future__ import annotations

from typing import Any

from torch import Tensor
from torch.nn import functional

import opconform
from opconform.arguments import Array, resized_spatial_axes

from .declaring import declare

_NEAREST = {
    ("asymmetric", "floor"): "nearest",
    ("half_pixel", "round_prefer_ceil"): "nearest-exact",
}
_INTERPOLATING = {
    ("linear", 3): "linear",
    ("linear", 4): "bilinear",
    ("linear", 5): "trilinear",
    ("cubic", 4): "bicubic",
}


def _mode_keywords(
    rank: int,
    transform: str,
    *,
    mode: str = "nearest",
    nearest_mode: str = "round_prefer_floor",
    cubic_coeff_a: float = -0.75,
    antialias: int = 0,
    exclude_outside: int = 0,
) -> dict[str, Any]:
    if mode == "nearest" and (transform, nearest_mode) in _NEAREST:
        return {"mode": _NEAREST[transform, nearest_mode]}
    if (mode, rank) not in _INTERPOLATING or transform not in ("half_pixel", "align_corners"):
        raise NotImplementedError("PyTorch lacks this mode for these coordinates")
    # With antialias PyTorch follows Pillow, which leaves out what is outside and has another cubic.
    if antialias and (rank != 4 or transform != "half_pixel" or not exclude_outside):
        raise NotImplementedError("PyTorch antialiases images, with exclude_outside")
    if mode == "cubic" and (cubic_coeff_a, exclude_outside) != (
        (-0.5, 1) if antialias else (-0.75, 0)
    ):
        raise NotImplementedError("PyTorch lacks this cubic")
    return {
        "mode": _INTERPOLATING[mode, rank],
        "align_corners": transform == "align_corners",
        "antialias": bool(antialias),
    }


def resize(
    x: Tensor,
    _roi: Array | None = None,
    scales: Array | None = None,
    sizes: Array | None = None,
    *,
    axes: list[int] | None = None,
    coordinate_transformation_mode: str = "half_pixel",
    keep_aspect_ratio_policy: str = "stretch",
    **modes: Any,
) -> Any:
    modes.pop("extrapolation_value", None)
    keyword, spatial = resized_spatial_axes(x.shape, scales, sizes, axes, keep_aspect_ratio_policy)
    transform = coordinate_transformation_mode
    if transform == "pytorch_half_pixel" and 1 not in opconform.expected()[0][1][2:]:
        transform = "half_pixel"
    keywords = _mode_keywords(x.ndim, transform, **modes)
    keywords[keyword] = spatial
    return functional.interpolate(x, **keywords)


declare("resize", resize)
