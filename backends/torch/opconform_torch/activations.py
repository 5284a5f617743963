"""Activations, with ONNX's defaults."""

from __future__ import annotations

from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .declaring import Function, declare

aten = torch.ops.aten


def activation(name: str, function: Function) -> None:
    """`function` takes `inplace`."""
    declare(name, function, in_place=partial(function, inplace=True))


def leaky_relu(x: Tensor, *, alpha: float = 0.01, inplace: bool = False) -> Tensor:
    return functional.leaky_relu(x, alpha, inplace)


def selu(
    x: Tensor,
    *,
    alpha: float = 1.67326319217681884765625,
    gamma: float = 1.05070102214813232421875,
    inplace: bool = False,
) -> Tensor:
    result: Tensor = (aten.elu_ if inplace else aten.elu)(x, alpha, gamma)
    return result


def thresholded_relu(x: Tensor, *, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return functional.threshold(x, alpha, 0.0, inplace)


def hard_sigmoid(
    x: Tensor, *, alpha: float = 0.2, beta: float = 0.5, inplace: bool = False
) -> Tensor:
    sixth = 1 / 6 if x.dtype == torch.float64 else float(np.float32(1 / 6))
    if (alpha, beta) != (sixth, 0.5):
        raise NotImplementedError("PyTorch has only alpha = 1/6 and beta = 1/2")
    return functional.hardsigmoid(x, inplace)


def swish(x: Tensor, *, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    if alpha != 1:
        raise NotImplementedError("PyTorch has only alpha = 1")
    return functional.silu(x, inplace)


def shrink(x: Tensor, *, lambd: float = 0.5, bias: float = 0.0) -> Tensor:
    if bias not in (0, lambd):
        raise NotImplementedError("PyTorch has only bias = 0 and bias = lambd")
    return (functional.softshrink if bias else functional.hardshrink)(x, lambd)


def softplus(x: Tensor) -> Tensor:
    # Past the threshold PyTorch returns x; from this one on, that is right in float64 too.
    return functional.softplus(x, threshold=40)


activation("relu", functional.relu)
activation("leaky_relu", leaky_relu)
activation("elu", functional.elu)
activation("selu", selu)
activation("celu", functional.celu)
activation("thresholded_relu", thresholded_relu)
activation("hard_sigmoid", hard_sigmoid)
activation("hard_swish", functional.hardswish)
activation("swish", swish)
activation("mish", functional.mish)
declare("shrink", shrink)
declare("softplus", softplus)
declare("softsign", functional.softsign)
declare("gelu", functional.gelu, out=True)
# torch.prelu reshapes a slope for each channel and calls this, which broadcasts.
declare("prelu", aten._prelu_kernel, tensors=2, validates=True)
