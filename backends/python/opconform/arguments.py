"""Reads the arguments of opconform's ops in the ways that several adapters need."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def flat_memory(array: Array) -> tuple[Array, list[int]]:
    """All the memory that a non-empty array spans, and its strides in elements.

    Copying this to a device, and striding it there, keeps a layout that a plain copy would lose.
    """
    strides = [stride // array.itemsize for stride in array.strides]
    span = 1 + sum((extent - 1) * stride for extent, stride in zip(array.shape, strides))
    # As raw bytes, since as_strided cannot rebuild every dtype of ml_dtypes.
    raw = np.lib.stride_tricks.as_strided(
        array.view(f"V{array.itemsize}"), (span,), (array.itemsize,)
    )
    return raw.view(array.dtype), strides


def pad_widths(rank: int, pads: Array, axes: Array | None) -> list[tuple[int, int]]:
    """What `pad` adds before and after each axis."""
    widths = [(0, 0)] * rank
    amounts = pads.tolist()
    padded = range(rank) if axes is None else axes.tolist()
    for axis, before, after in zip(padded, amounts, amounts[len(padded) :]):
        widths[axis] = before, after
    return widths


def reduced_axes(axes: Array | None, noop_with_empty_axes: int) -> list[int] | None:
    """The axes of a reduction, for a library that takes None for all and has no word for none."""
    listed = [] if axes is None else axes.tolist()
    if not listed and noop_with_empty_axes:
        raise NotImplementedError("the library has no reduction over no axes")
    return listed or None


def require_elements_to_reduce(shape: Sequence[int], axes: list[int] | None) -> None:
    """For a reduction that has no identity in the library, as a maximum often has not."""
    empty = {axis for axis, extent in enumerate(shape) if extent == 0}
    if any(axes is None or axis in axes or axis - len(shape) in axes for axis in empty):
        raise NotImplementedError("the library has no result for a reduction of no elements")


def resized_spatial_axes(
    shape: Sequence[int],
    scales: Array | None,
    sizes: Array | None,
    axes: Sequence[int] | None,
    keep_aspect_ratio_policy: str,
) -> tuple[str, list[Any]]:
    """The keyword of an `interpolate`, "size" or "scale_factor", and its value for `resize`."""
    by_sizes = sizes is not None and sizes.size > 0
    given = sizes if by_sizes else scales
    unchanged: list[Any] = list(shape) if by_sizes else [1.0] * len(shape)
    wanted = unchanged.copy()
    for axis, value in zip(axes or range(len(shape)), () if given is None else given.tolist()):
        wanted[axis] = value
    is_spatial = 3 <= len(shape) <= 5 and wanted[:2] == unchanged[:2]
    if not is_spatial or keep_aspect_ratio_policy != "stretch":
        raise NotImplementedError(
            "the library stretches one to three axes behind a batch and a channel axis"
        )
    return "size" if by_sizes else "scale_factor", wanted[2:]
