"""Ops that move elements by whole axes. Views are made contiguous, so that PyTorch copies them."""

from __future__ import annotations

import sys

import torch
from torch import Tensor

import opconform
from opconform.arguments import Array

from .declaring import declare

Integers = tuple[int, ...]


def concat(*parts: Tensor, axis: int, out: Tensor | None = None) -> Tensor:
    return torch.cat(parts, axis, out=out)


def split(
    x: Tensor, lengths: Array | None = None, *, axis: int = 0, num_outputs: int | None = None
) -> tuple[Tensor, ...]:
    if lengths is not None:
        parts = x.split_with_sizes(lengths.tolist(), axis)
    else:
        count = num_outputs or len(opconform.expected())
        parts = x.chunk(count, axis)
        if len(parts) < count:
            raise NotImplementedError("torch.chunk leaves out empty parts")
    return tuple(part.contiguous() for part in parts)


def slice_(
    x: Tensor, starts: Array, ends: Array, axes: Array | None = None, steps: Array | None = None
) -> Tensor:
    listed = range(starts.size) if axes is None else axes.tolist()
    strides = [1] * starts.size if steps is None else steps.tolist()
    if any(step < 0 for step in strides):
        raise NotImplementedError("PyTorch takes no negative step")
    for axis, start, end, step in zip(listed, starts.tolist(), ends.tolist(), strides):
        x = torch.ops.aten.slice(x, axis, start, end, step)
    return x.contiguous()


def transpose(x: Tensor, *, perm: Integers | None = None) -> Tensor:
    return x.permute(tuple(reversed(range(x.ndim))) if perm is None else perm).contiguous()


def depth_to_space(x: Tensor, *, blocksize: int, mode: str = "DCR") -> Tensor:
    if mode == "DCR":
        x = torch.channel_shuffle(x, blocksize**2)
    return torch.pixel_shuffle(x, blocksize)


def space_to_depth(x: Tensor, *, blocksize: int) -> Tensor:
    # PyTorch's order of channels is that of the mode CRD.
    return torch.channel_shuffle(torch.pixel_unshuffle(x, blocksize), max(x.shape[1], 1))


def expand(x: Tensor, shape: Array) -> Tensor:
    return x.expand(torch.broadcast_shapes(x.shape, shape.tolist())).contiguous()


def tile(x: Tensor, repeats: Array) -> Tensor:
    return x.repeat(repeats.tolist())


def flip(x: Tensor, *, axis: Integers | None = None) -> Tensor:
    return x.flip(tuple(range(x.ndim)) if axis is None else axis)


def roll(x: Tensor, *, shift: Integers, axis: Integers | None = None) -> Tensor:
    if axis is None:
        return x.roll(shift)
    return x.roll(shift * len(axis) if len(shift) == 1 else shift, axis)


def trilu(
    x: Tensor, k: Array | None = None, *, upper: int = 1, out: Tensor | None = None
) -> Tensor:
    return (torch.triu if upper else torch.tril)(x, 0 if k is None else k.item(), out=out)


def trilu_(x: Tensor, k: Array | None = None, *, upper: int = 1) -> Tensor:
    return (x.triu_ if upper else x.tril_)(0 if k is None else k.item())


declare("concat", concat, tensors=sys.maxsize, out=True, validates=True)
declare("split", split)
declare("slice", slice_)
declare("transpose", transpose, validates=True)
declare("depth_to_space", depth_to_space)
declare("space_to_depth", space_to_depth)
declare("expand", expand, validates=True)
declare("tile", tile)
declare("flip", flip)
declare("roll", roll)
declare("trilu", trilu, out=True, in_place=trilu_, validates=True)
