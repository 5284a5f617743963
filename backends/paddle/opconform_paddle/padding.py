"""Both padding ops, through paddle.nn.functional.pad."""

from __future__ import annotations

import numpy as np
import paddle
from paddle.nn import functional

from opconform.arguments import Array, pad_widths

from .network import Graph, Network, Tensor

PAD_FORMS = {"pads_as": ("list", "tensor")}
_MODES = {"reflect": "reflect", "edge": "replicate", "wrap": "circular"}
_SPATIAL_AXES = {"NCDHW": (4, 3, 2), "NDHWC": (3, 2, 1)}


def pad3d(
    graph: Graph,
    x: Array,
    pads: Array,
    *,
    mode: str = "constant",
    value: float = 0.0,
    data_format: str = "NCDHW",
    pads_as: str,
) -> Tensor:
    amounts = pads.tolist() if pads_as == "list" else graph.parameter(pads)
    return functional.pad(graph.tensor(x), amounts, mode, value, data_format)


def _pad_as_volume(graph: Graph, data: Array, widths: list[tuple[int, int]], mode: str) -> Tensor:
    """The modes other than constant exist in pad3d alone, so the data gets its five axes."""
    added = list(range(5 - data.ndim))
    widths = [(0, 0)] * len(added) + widths
    padded = {axis for axis, pair in enumerate(widths) if pair != (0, 0)}
    fitting = [name for name, axes in _SPATIAL_AXES.items() if padded.issubset(axes)]
    if data.ndim > 5 or not fitting:
        raise NotImplementedError("Paddle pads only spatial axes, except in constant mode")
    volume = np.expand_dims(data, added)
    if mode == "reflect" and any(max(widths[axis]) >= volume.shape[axis] for axis in padded):
        raise NotImplementedError("Paddle reflects by less than the extent")
    amounts = [amount for axis in _SPATIAL_AXES[fitting[0]] for amount in widths[axis]]
    result = functional.pad(graph.tensor(volume), amounts, mode, data_format=fitting[0])
    return paddle.squeeze(result, added) if added else result


def pad(
    graph: Graph,
    data: Array,
    pads: Array,
    constant_value: Array | None = None,
    axes: Array | None = None,
    *,
    mode: str = "constant",
) -> Tensor:
    widths = pad_widths(data.ndim, pads, axes)
    if mode != "constant":
        return _pad_as_volume(graph, data, widths, _MODES[mode])
    amounts = [amount for pair in widths for amount in pair]
    if min(amounts, default=0) < 0:
        raise NotImplementedError("Paddle's pad does not crop")
    value = 0.0 if constant_value is None else constant_value.item()
    if isinstance(value, complex):
        raise NotImplementedError("Paddle's pad takes a real value")
    return functional.pad(graph.tensor(data), amounts, value=value)


NETWORKS = (Network("pad", pad), Network("pad3d", pad3d, PAD_FORMS, validates=True))
