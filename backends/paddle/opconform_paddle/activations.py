"""Activations, with ONNX's defaults where Paddle has others."""

from __future__ import annotations

import numpy as np
from paddle.nn import functional

from opconform.arguments import Array

from .network import Graph, Network, Tensor, direct

# ONNX's attributes, and so their defaults, are float32.
_SELU_ALPHA, _SELU_GAMMA, _LEAK, _SLOPE = np.array(
    [1.6732632423543772, 1.05070098735548, 0.01, 0.2], np.float32
).tolist()


def selu(x: Tensor, alpha: float = _SELU_ALPHA, gamma: float = _SELU_GAMMA) -> Tensor:
    if gamma <= 1 or alpha < 0:
        raise NotImplementedError("Paddle's selu wants a scale above 1, and no negative alpha")
    return functional.selu(x, gamma, alpha)


def swish(x: Tensor, alpha: float = 1.0) -> Tensor:
    if alpha != 1:
        raise NotImplementedError("Paddle's swish has no alpha")
    return functional.swish(x)


def shrink(x: Tensor, bias: float = 0.0, lambd: float = 0.5) -> Tensor:
    if lambd < 0 or bias not in (0, lambd):
        raise NotImplementedError("Paddle shrinks by nothing or by a threshold of at least 0")
    return functional.softshrink(x, lambd) if bias else functional.hardshrink(x, lambd)


def prelu(graph: Graph, x: Array, slope: Array) -> Tensor:
    aligned = (1,) * (x.ndim - slope.ndim) + slope.shape
    if slope.size != 1 and (x.ndim < 2 or not aligned[1] == x.shape[1] == slope.size):
        raise NotImplementedError("Paddle's prelu has one slope, or one for each channel")
    return functional.prelu(graph.tensor(x), graph.parameter(slope.reshape(-1)))


NETWORKS = (
    direct("relu", functional.relu),
    direct("leaky_relu", lambda x, alpha=_LEAK: functional.leaky_relu(x, alpha)),
    direct("thresholded_relu", lambda x, alpha=1.0: functional.thresholded_relu(x, alpha)),
    direct("elu", functional.elu),
    direct("celu", functional.celu),
    direct("selu", selu),
    direct("gelu", lambda x, approximate="none": functional.gelu(x, approximate == "tanh")),
    direct(
        "hard_sigmoid", lambda x, alpha=_SLOPE, beta=0.5: functional.hardsigmoid(x, alpha, beta)
    ),
    direct("hard_swish", functional.hardswish),
    direct("mish", functional.mish),
    direct("softplus", functional.softplus),
    direct("softsign", functional.softsign),
    direct("swish", swish),
    direct("shrink", shrink),
    Network("prelu", prelu),
)
