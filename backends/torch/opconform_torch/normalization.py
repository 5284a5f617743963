"""Softmax, the norms, and the losses that are built on softmax."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

import opconform

from .declaring import declare
from .device import DTYPES

_EPSILON = 1e-5


def softmax(x: Tensor, *, axis: int = -1, out: Tensor | None = None) -> Tensor:
    return torch.softmax(x, axis, out=out)


def log_softmax(x: Tensor, *, axis: int = -1, out: Tensor | None = None) -> Tensor:
    return torch.log_softmax(x, axis, out=out)


def _require_stash(x: Tensor, stash_type: str) -> None:
    if stash_type == "float64" and x.dtype != torch.float64:
        raise NotImplementedError("PyTorch takes statistics in float64 only of float64")


def _over_trailing_axes(coefficients: Tensor, shape: torch.Size) -> Tensor:
    if coefficients.ndim > len(shape):
        raise NotImplementedError("PyTorch's scale and bias span the normalized axes alone")
    return coefficients.expand(shape)


def layer_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor | None = None,
    *,
    axis: int = -1,
    epsilon: float = _EPSILON,
    stash_type: str = "float32",
) -> tuple[Tensor, ...]:
    shape = x.shape[axis:]
    bias = None if bias is None else _over_trailing_axes(bias, shape)
    y, *statistics = torch.native_layer_norm(
        x, shape, _over_trailing_axes(scale, shape), bias, epsilon
    )
    stash = DTYPES[stash_type]
    if (
        len(opconform.expected()) > 1
        and statistics[0].itemsize == 2
        and statistics[0].dtype != stash
    ):
        raise NotImplementedError("PyTorch has saved the statistics in another 16-bit dtype")
    return y, *(each.to(stash) for each in statistics)


def rms_norm(
    x: Tensor,
    scale: Tensor,
    *,
    axis: int = -1,
    epsilon: float = _EPSILON,
    stash_type: str = "float32",
) -> Tensor:
    _require_stash(x, stash_type)
    if scale.dtype != x.dtype:
        raise NotImplementedError("PyTorch's result has the dtype of x, and ONNX's the scale's")
    shape = x.shape[axis:]
    return torch.rms_norm(x, shape, _over_trailing_axes(scale, shape), epsilon)


def group_norm(
    x: Tensor,
    scale: Tensor,
    bias: Tensor,
    *,
    num_groups: int,
    epsilon: float = _EPSILON,
    stash_type: str = "float32",
) -> Tensor:
    _require_stash(x, stash_type)
    return torch.group_norm(x, num_groups, scale, bias, epsilon)


def instance_norm(x: Tensor, scale: Tensor, bias: Tensor, *, epsilon: float = _EPSILON) -> Tensor:
    return torch.instance_norm(
        x, scale, bias, None, None, True, 0, epsilon, torch.backends.cudnn.enabled
    )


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
) -> tuple[Tensor, ...]:
    mixed = x.itemsize == 2 and scale.dtype == torch.float32
    if scale.dtype != mean.dtype or not (mixed or scale.dtype == x.dtype):
        raise NotImplementedError("PyTorch mixes only a 16-bit x with float32 parameters")
    images = x if x.ndim > 1 else x[:, None]
    updated = (mean.clone(), variance.clone()) if training_mode else (mean, variance)
    cudnn = torch.backends.cudnn.enabled
    y = torch.batch_norm(
        images, scale, bias, *updated, bool(training_mode), 1 - momentum, epsilon, cudnn
    ).reshape(x.shape)
    if not training_mode:
        return (y,)
    # PyTorch's running variance is the sample's, and ONNX's the population's.
    wide = torch.promote_types(x.dtype, torch.float32)
    current = images.to(wide).var([0, *range(2, images.ndim)], correction=0)
    blend = variance.to(wide) * momentum + current * (1 - momentum)
    return y, updated[0], blend.to(variance.dtype)


def mean_variance_norm(x: Tensor, *, axes: tuple[int, ...] = (0, 2, 3)) -> Tensor:
    last = tuple(range(-len(axes), 0))
    moved = x.movedim(axes, last)
    return torch.layer_norm(moved, moved.shape[-len(axes) :], eps=0).movedim(last, axes)


def lp_normalize(x: Tensor, *, axis: int = -1, p: int = 2) -> Tensor:
    # The divisor is at least `eps`: the least subnormal changes only a norm of zero.
    limits = torch.finfo(x.dtype)
    return functional.normalize(x, p, axis, eps=limits.smallest_normal * limits.eps)


def local_response_norm(
    x: Tensor, *, size: int, alpha: float = 1e-4, beta: float = 0.75, bias: float = 1.0
) -> Tensor:
    if size % 2 == 1:
        return functional.local_response_norm(x, size, alpha, beta, bias)
    # PyTorch's window has its odd channel before the centre, and ONNX's after.
    return functional.local_response_norm(x.flip(1), size, alpha, beta, bias).flip(1)


def nll_loss(
    x: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    return functional.nll_loss(
        x, target.long(), weight, ignore_index=ignore_index, reduction=reduction
    )


def cross_entropy(
    scores: Tensor,
    labels: Tensor,
    weights: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> tuple[Tensor, ...]:
    loss = functional.cross_entropy(
        scores, labels.long(), weights, ignore_index=ignore_index, reduction=reduction
    )
    return (loss, scores.log_softmax(1)) if len(opconform.expected()) > 1 else (loss,)


declare("softmax", softmax, out=True, validates=True)
declare("log_softmax", log_softmax, out=True, validates=True)
declare("layer_norm", layer_norm, tensors=3)
declare("rms_norm", rms_norm, tensors=2)
declare("group_norm", group_norm, tensors=3, validates=True)
declare("instance_norm", instance_norm, tensors=3, validates=True)
declare("batch_norm", batch_norm, tensors=5, validates=True)
declare("mean_variance_norm", mean_variance_norm)
declare("lp_normalize", lp_normalize, validates=True)
declare("local_response_norm", local_response_norm)
declare("nll_loss", nll_loss, tensors=3, validates=True)
declare("cross_entropy", cross_entropy, tensors=3, validates=True)
