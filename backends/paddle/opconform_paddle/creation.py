"""Ops that make a tensor, with each way in which Paddle takes their arguments."""

from __future__ import annotations

from typing import Any

import numpy as np
import paddle

from opconform.arguments import Array

from . import dtypes
from .network import Graph, Network, Tensor

SOURCES = {"source": ("tensor", "ndarray", "list")}
SHAPE_FORMS = {"shape_as": ("attribute", "tensor", "list")}
_ARGUMENT_FORMS = {"arguments": ("numbers", "tensors")}
_LARGEST_CONSTANT = 8**5


def assign(graph: Graph, x: Array, *, source: str) -> Tensor:
    if source == "tensor":
        return paddle.assign(graph.tensor(x))
    if x.dtype.name in dtypes.CARRIERS:
        raise NotImplementedError(f"paddle.assign takes {x.dtype} from a tensor only")
    if x.size > _LARGEST_CONSTANT:
        raise NotImplementedError("Paddle takes seconds to store a large constant value by value")
    if source == "ndarray":
        return paddle.assign(x)
    if x.ndim == 0 or x.size == 0:
        raise NotImplementedError("a list cannot hold the shape of a scalar or an empty tensor")
    # Python's own numbers mean these dtypes; the others need NumPy's numbers in the list.
    plain = x.dtype.name in ("bool", "int64", "float64", "complex128")
    return paddle.assign(x.tolist() if plain else list(x))


def shape_argument(graph: Graph, shape: tuple[int, ...], shape_as: str) -> Any:
    if shape_as == "attribute":
        graph.shape_is_known = True
        return list(shape)
    extents = np.array(shape, np.int32 if max(shape, default=0) < 2**31 else np.int64)
    if shape_as == "tensor":
        return graph.parameter(extents)
    return [graph.parameter(extent) for extent in extents.reshape(-1, 1)]


def empty(graph: Graph, *, shape: tuple[int, ...], dtype: str = "float32", shape_as: str) -> Tensor:
    return paddle.empty(shape_argument(graph, shape, shape_as), dtypes.require(dtype))


def paddle_arange(
    graph: Graph, *bounds: Array | None, dtype: str | None = None, arguments: str
) -> Tensor:
    def argument(bound: Array) -> Any:
        return bound.item() if arguments == "numbers" else graph.parameter(bound.reshape(1))

    graph.shape_is_known = arguments == "numbers"
    named = zip(("start", "end", "step"), bounds)
    given = {name: argument(bound) for name, bound in named if bound is not None}
    return paddle.arange(**given, dtype=dtype and dtypes.require(dtype))


def arange(graph: Graph, start: Array, limit: Array, delta: Array, *, arguments: str) -> Tensor:
    return paddle_arange(graph, start, limit, delta, dtype=start.dtype.name, arguments=arguments)


def linspace(
    graph: Graph, *, start: float, stop: float, num: int, endpoint: int = 1, dtype: str = "float32"
) -> Tensor:
    if not endpoint:
        raise NotImplementedError("Paddle's linspace always includes its end")
    return paddle.linspace(start, stop, num, dtype)


def constant_of_shape(
    graph: Graph, shape: Array, value: Array | None = None, *, shape_as: str
) -> Tensor:
    fill = np.zeros((), np.float32) if value is None else value
    extents = shape_argument(graph, tuple(shape.tolist()), shape_as)
    return paddle.full(extents, fill.item(), dtypes.require(fill.dtype.name))


def eye_like(graph: Graph, x: Array, *, k: int = 0, dtype: str = "") -> Tensor:
    if k != 0:
        raise NotImplementedError("Paddle's eye has the main diagonal only")
    return paddle.eye(*x.shape, dtype=dtypes.require(dtype or x.dtype.name))


NETWORKS = (
    Network("linspace", linspace),
    Network("constant_of_shape", constant_of_shape, SHAPE_FORMS),
    Network("eye_like", eye_like),
    Network("assign", assign, SOURCES),
    Network("empty", empty, SHAPE_FORMS, validates=True),
    Network("arange", arange, _ARGUMENT_FORMS, validates=True),
    Network("paddle_arange", paddle_arange, _ARGUMENT_FORMS, validates=True),
)
