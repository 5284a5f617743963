"""Random ops. To Paddle an op's seed of 0 means the global generator."""

from __future__ import annotations

import paddle
from paddle.nn import functional

import opconform
from opconform.arguments import Array

from . import dtypes
from .creation import SHAPE_FORMS, shape_argument
from .network import Graph, Network, Tensor

Shape = tuple[int, ...]


def _own_seed(graph: Graph, seed: int | None) -> int:
    graph.seed_generator(None)
    return seed or 0


def uniform(
    graph: Graph,
    *,
    shape: Shape,
    low: float = 0.0,
    high: float = 1.0,
    seed: int | None = None,
    dtype: str = "float32",
    shape_as: str,
    bounds: str,
) -> Tensor:
    if bounds == "integers":
        low, high = (int(bound) if bound % 1 == 0 else bound for bound in (low, high))
    extents = shape_argument(graph, shape, shape_as)
    return paddle.uniform(extents, dtypes.require(dtype), low, high, _own_seed(graph, seed))


def normal(
    graph: Graph,
    *,
    shape: Shape,
    mean: float = 0.0,
    scale: float = 1.0,
    seed: int | None = None,
    dtype: str = "float32",
    shape_as: str,
) -> Tensor:
    extents = shape_argument(graph, shape, shape_as)
    gaussian = paddle.tensor.random.gaussian
    return gaussian(extents, mean, scale, _own_seed(graph, seed), dtypes.require(dtype))


def randint(
    graph: Graph,
    *,
    shape: Shape,
    low: int = 0,
    high: int,
    seed: int | None = None,
    dtype: str = "int64",
    shape_as: str,
) -> Tensor:
    graph.seed_generator(seed)
    return paddle.randint(low, high, shape_argument(graph, shape, shape_as), dtypes.require(dtype))


def bernoulli(graph: Graph, x: Array, *, seed: int | None = None, dtype: str = "") -> Tensor:
    graph.seed_generator(seed)
    drawn = paddle.bernoulli(graph.tensor(x))
    return paddle.cast(drawn, dtypes.require(dtype)) if dtype else drawn


def multinomial(
    graph: Graph,
    logits: Array,
    *,
    sample_size: int = 1,
    seed: int | None = None,
    dtype: str = "int32",
) -> Tensor:
    graph.seed_generator(seed)
    weights = functional.softmax(graph.tensor(logits))
    drawn = paddle.multinomial(weights, sample_size, replacement=True)
    return paddle.cast(drawn, dtypes.require(dtype))


def dropout(
    graph: Graph,
    data: Array,
    ratio: Array | None = None,
    training_mode: Array | None = None,
    *,
    seed: int | None = None,
) -> Tensor:
    if len(opconform.expected()) == 2:
        raise NotImplementedError("Paddle's dropout does not give its mask")
    training = training_mode is not None and training_mode.item()
    if training:
        graph.seed_generator(seed)
    rate = 0.5 if ratio is None else ratio.item()
    return functional.dropout(graph.tensor(data), rate, training=training)


NETWORKS = (
    Network("uniform", uniform, {**SHAPE_FORMS, "bounds": ("floats", "integers")}),
    Network("normal", normal, SHAPE_FORMS),
    Network("randint", randint, SHAPE_FORMS),
    Network("bernoulli", bernoulli),
    Network("multinomial", multinomial),
    Network("dropout", dropout),
)
