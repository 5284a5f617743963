"""Reads the attributes of convolutions and pools, for libraries that take explicit pads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Window:
    """Each list has one value for each spatial axis."""

    kernel: list[int]
    strides: list[int]
    dilations: list[int]
    before: list[int]
    after: list[int]

    @property
    def spans(self) -> list[int]:
        return [(size - 1) * gap + 1 for size, gap in zip(self.kernel, self.dilations)]

    def share(self, totals: Sequence[int], auto_pad: str) -> None:
        """Splits each axis's padding in two; a negative total goes to the end."""
        odd_one_before = auto_pad != "SAME_UPPER"
        self.before = [max(total + odd_one_before, 0) // 2 for total in totals]
        self.after = [total - before for total, before in zip(totals, self.before)]


def _explicit(kernel: Sequence[int], attributes: dict[str, Any]) -> Window:
    count = len(kernel)
    pads = list(attributes.get("pads", [0] * 2 * count))
    strides = list(attributes.get("strides", [1] * count))
    dilations = list(attributes.get("dilations", [1] * count))
    return Window(list(kernel), strides, dilations, pads[:count], pads[count:])


def forward_window(
    extents: Sequence[int], kernel: Sequence[int], attributes: dict[str, Any]
) -> Window:
    """The window of a convolution or a pool over spatial axes of these extents."""
    window = _explicit(kernel, attributes)
    auto_pad = attributes.get("auto_pad", "NOTSET")
    if auto_pad.startswith("SAME"):
        axes = zip(extents, window.spans, window.strides)
        window.share(
            [max(span - 1 - (extent - 1) % stride, 0) for extent, span, stride in axes], auto_pad
        )
    return window


def transposed_window(
    extents: Sequence[int], kernel: Sequence[int], attributes: dict[str, Any]
) -> Window:
    """Likewise for `conv_transpose`. `after` is less `output_padding`, and can be negative."""
    window = _explicit(kernel, attributes)
    auto_pad = attributes.get("auto_pad", "NOTSET")
    extras = attributes.get("output_padding", [0] * len(kernel))
    if "output_shape" in attributes or auto_pad.startswith("SAME"):
        wanted = attributes.get("output_shape") or [a * b for a, b in zip(extents, window.strides)]
        axes = zip(extents, window.strides, window.spans, extras, wanted)
        window.share(
            [(n - 1) * stride + span + extra - size for n, stride, span, extra, size in axes],
            auto_pad,
        )
    window.after = [after - extra for after, extra in zip(window.after, extras)]
    return window
