"""Losses over classes."""

from __future__ import annotations

import paddle
from paddle.nn import functional

import opconform

from .network import Function, Network, Tensor, direct

# Paddle always ignores some label. This one is no class, and fits its int32 attribute.
_NO_LABEL = -100


def class_loss(name: str, function: Function, **fixed: int) -> Network:
    def call(
        scores: Tensor,
        labels: Tensor,
        weights: Tensor | None = None,
        *,
        ignore_index: int = _NO_LABEL,
        reduction: str = "mean",
    ) -> Tensor:
        if len(opconform.expected()) > 1:
            raise NotImplementedError("Paddle's loss does not give its log-probabilities")
        labels = paddle.cast(labels, "int64")
        return function(scores, labels, weights, ignore_index, reduction, **fixed)

    return direct(name, call, tensors=3)


NETWORKS = (
    class_loss("nll_loss", functional.nll_loss),
    class_loss("cross_entropy", functional.cross_entropy, axis=1),
)
