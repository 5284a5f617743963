"""Ops that rearrange a tensor, or describe its shape."""

from __future__ import annotations

import paddle
from paddle.nn import functional

import opconform
from opconform.arguments import Array

from .network import Graph, Network, Tensor, direct

Integers = tuple[int, ...]


def reshape(x: Tensor, shape: Array, allowzero: int = 0) -> Tensor:
    if allowzero and 0 in shape:
        raise NotImplementedError("to Paddle a 0 in a shape copies an extent")
    return paddle.reshape(x, shape.tolist())


def squeeze(x: Tensor, axes: Array | None = None) -> Tensor:
    if axes is not None and axes.size == 0:
        raise NotImplementedError("to Paddle no axes mean all")
    if axes is None and -1 in x.shape:
        raise NotImplementedError("with open extents the rank of the result is unknown")
    return paddle.squeeze(x, None if axes is None else axes.tolist())


def unsqueeze(x: Tensor, axes: Array) -> Tensor:
    # Paddle inserts one axis after another, where ONNX counts them all in the result.
    rank = x.ndim + axes.size
    return paddle.unsqueeze(x, sorted(axis % rank for axis in axes.reshape(-1).tolist()))


def transpose(x: Tensor, perm: Integers | None = None) -> Tensor:
    return paddle.transpose(x, list(reversed(range(x.ndim)) if perm is None else perm))


def expand(graph: Graph, x: Array, shape: Array) -> Tensor:
    # Paddle broadcasts one way only.
    return paddle.expand(graph.tensor(x), paddle.broadcast_shape(x.shape, shape.tolist()))


def concat(graph: Graph, *inputs: Array, axis: int) -> Tensor:
    return paddle.concat([graph.tensor(x) for x in inputs], axis)


def split(
    graph: Graph, x: Array, sizes: Array | None = None, *, axis: int = 0, num_outputs: int = 0
) -> Tensor:
    count = num_outputs or len(opconform.expected())
    if sizes is None and x.shape[axis] % count:
        raise NotImplementedError("Paddle splits by number only into equal parts")
    sections = count if sizes is None else sizes.tolist()
    return tuple(paddle.split(graph.tensor(x), sections, axis))


def strided_slice(
    graph: Graph,
    x: Array,
    starts: Array,
    ends: Array,
    axes: Array | None = None,
    steps: Array | None = None,
) -> Tensor:
    listed = list(range(starts.size)) if axes is None else axes.tolist()
    if steps is None:
        return paddle.slice(graph.tensor(x), listed, starts.tolist(), ends.tolist())
    listed = [axis % x.ndim for axis in listed]
    # Going backwards from before the front, ONNX starts at element 0, where Python takes nothing.
    firsts = [max(start, -x.shape[axis]) for axis, start in zip(listed, starts.tolist())]
    return paddle.strided_slice(graph.tensor(x), listed, firsts, ends.tolist(), steps.tolist())


def trilu(x: Tensor, k: Array | None = None, upper: int = 1) -> Tensor:
    return (paddle.triu if upper else paddle.tril)(x, 0 if k is None else k.item())


def depth_to_space(x: Tensor, blocksize: int, mode: str = "DCR") -> Tensor:
    if mode == "DCR":
        x = functional.channel_shuffle(x, blocksize**2)
    return functional.pixel_shuffle(x, blocksize)


def space_to_depth(graph: Graph, x: Array, *, blocksize: int) -> Tensor:
    # Paddle's order of channels is that of the mode CRD.
    blocks = functional.pixel_unshuffle(graph.tensor(x), blocksize)
    return functional.channel_shuffle(blocks, max(x.shape[1], 1))


def flatten(x: Tensor, axis: int = 1) -> Tensor:
    if axis in (0, x.ndim, -x.ndim):
        raise NotImplementedError("Paddle's flatten adds no axis")
    return paddle.flatten(paddle.flatten(x, 0, axis % x.ndim - 1), 1)


def flip(x: Tensor, axis: Integers | None = None) -> Tensor:
    return paddle.flip(x, list(range(x.ndim) if axis is None else axis))


def roll(x: Tensor, shift: Integers, axis: Integers | None = None) -> Tensor:
    if axis is None:
        return paddle.roll(x, list(shift))
    return paddle.roll(x, list(shift * len(axis) if len(shift) == 1 else shift), list(axis))


def shape(x: Tensor, start: int = 0, end: int | None = None) -> Tensor:
    if start != 0 or end is not None:
        raise NotImplementedError("Paddle gives the whole shape")
    return paddle.shape(x)


NETWORKS = (
    direct("reshape", reshape),
    direct("squeeze", squeeze),
    direct("unsqueeze", unsqueeze),
    direct("transpose", transpose),
    direct("tile", lambda x, repeats: paddle.tile(x, repeats.tolist())),
    Network("slice", strided_slice),
    direct("trilu", trilu),
    direct("depth_to_space", depth_to_space),
    direct("flatten", flatten),
    direct("flip", flip),
    direct("roll", roll),
    direct("shape", shape),
    direct("size", paddle.numel),
    Network("space_to_depth", space_to_depth),
    Network("expand", expand),
    Network("concat", concat, validates=True),
    Network("split", split),
)
