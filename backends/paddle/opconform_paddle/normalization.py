"""Softmax and the norms."""

from __future__ import annotations

import numpy as np
import paddle
from paddle.nn import functional

import opconform
from opconform.arguments import Array

from .network import Graph, Network, Tensor, direct

# ONNX's attributes, and so their defaults, are float32.
_EPSILON, _LRN_ALPHA = np.array([1e-5, 1e-4], np.float32).tolist()
_LARGEST_LAYER_EPSILON = float(np.float32(1e-3))


def layer_norm(
    graph: Graph,
    x: Array,
    scale: Array,
    bias: Array | None = None,
    *,
    axis: int = -1,
    epsilon: float = _EPSILON,
    **_stash_type: object,
) -> Tensor:
    if len(opconform.expected()) > 1:
        raise NotImplementedError("Paddle's layer_norm does not give its statistics")
    if epsilon > _LARGEST_LAYER_EPSILON:
        raise NotImplementedError("Paddle's layer_norm takes an epsilon of at most 0.001")
    normalized = x.shape[axis:]
    given = [each for each in (scale, bias) if each is not None]
    if any(each.shape != normalized for each in given):
        raise NotImplementedError("Paddle's layer_norm does not broadcast its scale and bias")
    affine = [graph.parameter(each.reshape(-1)) for each in given]
    # Paddle wants an axis before the normalized ones.
    is_whole = normalized == x.shape
    data = graph.parameter(x[np.newaxis] if is_whole else x)
    result = functional.layer_norm(data, list(normalized), *affine, epsilon=epsilon)
    return paddle.squeeze(result, 0) if is_whole else result


def lp_normalize(graph: Graph, x: Array, *, axis: int = -1, p: int = 2) -> Tensor:
    # Paddle divides by at least epsilon. The least number of the dtype changes only a norm of 0.
    least = float(np.nextafter(x.dtype.type(0), x.dtype.type(1)))
    return functional.normalize(graph.tensor(x), p, axis, epsilon=least)


def local_response_norm(
    x: Tensor, size: int, alpha: float = _LRN_ALPHA, beta: float = 0.75, bias: float = 1.0
) -> Tensor:
    if size % 2 == 0:
        raise NotImplementedError("Paddle puts the odd channel of an even window first")
    return functional.local_response_norm(x, size, alpha, beta, bias)


def batch_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    mean: Tensor,
    variance: Tensor,
    *,
    epsilon: float = _EPSILON,
    momentum: float = 0.9,
    training_mode: int = 0,
) -> Tensor:
    if training_mode:
        raise NotImplementedError("in training Paddle overwrites the running statistics")
    _require_alike(x, scale, mean)
    return functional.batch_norm(x, mean, variance, scale, bias, False, momentum, epsilon)


def instance_norm(x: Tensor, scale: Tensor, bias: Tensor, epsilon: float = _EPSILON) -> Tensor:
    _require_alike(x, scale)
    return functional.instance_norm(x, weight=scale, bias=bias, eps=epsilon)


def group_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    num_groups: int,
    epsilon: float = _EPSILON,
    stash_type: str = "float32",
) -> Tensor:
    if stash_type == "float64" and x.dtype != paddle.float64:
        raise NotImplementedError("Paddle takes statistics in float64 only of float64")
    _require_alike(x, scale)
    return functional.group_norm(x, num_groups, epsilon, scale, bias)


def _require_alike(x: Tensor, *others: Tensor) -> None:
    if not 2 <= x.ndim <= 5:
        raise NotImplementedError("Paddle's norm takes ranks 2 to 5")
    if any(other.dtype != x.dtype for other in others):
        raise NotImplementedError("Paddle's norm takes one dtype")


NETWORKS = (
    direct("softmax", functional.softmax, validates=True),
    direct("log_softmax", functional.log_softmax, validates=True),
    Network("layer_norm", layer_norm),
    Network("lp_normalize", lp_normalize),
    direct("local_response_norm", local_response_norm),
    direct("batch_norm", batch_norm, tensors=5),
    direct("instance_norm", instance_norm, tensors=3),
    direct("group_norm", group_norm, tensors=3),
)
