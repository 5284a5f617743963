"""Gemm and Einsum."""

from __future__ import annotations

import torch
from torch import Tensor

from .declaring import declare


def gemm(
    a: Tensor,
    b: Tensor,
    c: Tensor | None = None,
    *,
    alpha: float = 1,
    beta: float = 1,
    out: Tensor | None = None,
    **transposes: int,
) -> Tensor:
    left = a.t() if transposes.get("transA") else a
    right = b.t() if transposes.get("transB") else b
    if c is None:
        c, beta = a.new_zeros(()), 0
    if not a.is_floating_point():
        if alpha % 1 or beta % 1:
            raise NotImplementedError("PyTorch scales integers by integers")
        alpha, beta = int(alpha), int(beta)
    return torch.addmm(c, left, right, beta=beta, alpha=alpha, out=out)


def einsum(*operands: Tensor, equation: str) -> Tensor:
    # Where it sums without multiplying, PyTorch widens integers to 64 bits.
    return torch.einsum(equation, *operands).to(operands[0].dtype)


declare("gemm", gemm, tensors=3, out=True, validates=True)
declare("einsum", einsum, tensors=64)
