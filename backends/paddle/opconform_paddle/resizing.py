"""Resize, in the forms that `interpolate` has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from paddle.nn import functional

import opconform
from opconform.arguments import Array, resized_spatial_axes

from .network import Graph, Network, Tensor

_FORMATS = {3: "NCW", 4: "NCHW", 5: "NCDHW"}
_MODES = {
    ("nearest", 4): "nearest",
    ("nearest", 5): "nearest",
    ("linear", 3): "linear",
    ("linear", 4): "bilinear",
    ("linear", 5): "trilinear",
    ("cubic", 4): "bicubic",
}
_COORDINATES: dict[tuple[str, str], dict[str, Any]] = {
    ("nearest", "asymmetric"): {},
    ("linear", "half_pixel"): {"align_mode": 0},
    ("linear", "asymmetric"): {"align_mode": 1},
    ("linear", "align_corners"): {"align_corners": True},
    ("cubic", "half_pixel"): {},
    ("cubic", "align_corners"): {"align_corners": True},
}


def resize(
    graph: Graph,
    x: Array,
    _roi: Array | None = None,
    scales: Array | None = None,
    sizes: Array | None = None,
    *,
    antialias: int = 0,
    axes: Sequence[int] | None = None,
    coordinate_transformation_mode: str = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0.0,
    keep_aspect_ratio_policy: str = "stretch",
    mode: str = "nearest",
    nearest_mode: str = "round_prefer_floor",
) -> Tensor:
    keyword, spatial = resized_spatial_axes(x.shape, scales, sizes, axes, keep_aspect_ratio_policy)
    transform = coordinate_transformation_mode
    if transform == "pytorch_half_pixel" and 1 not in opconform.expected()[0][1][2:]:
        transform = "half_pixel"
    coordinates = _COORDINATES.get((mode, transform))
    if coordinates is None or (mode, x.ndim) not in _MODES:
        raise NotImplementedError("Paddle lacks this mode for these coordinates, or this rank")
    if (
        antialias
        or (mode == "nearest" and nearest_mode != "floor")
        or (mode == "cubic" and (cubic_coeff_a, exclude_outside) != (-0.75, 0))
    ):
        raise NotImplementedError("Paddle lacks this filter")
    return functional.interpolate(
        graph.tensor(x),
        mode=_MODES[mode, x.ndim],
        data_format=_FORMATS[x.ndim],
        **{keyword: spatial},
        **coordinates,
    )


NETWORKS = (Network("resize", resize),)
