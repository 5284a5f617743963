"""Matrix products."""

from __future__ import annotations

import paddle

from opconform.arguments import Array

from .network import Graph, Network, Tensor, direct


def gemm(
    a: Tensor,
    b: Tensor,
    c: Tensor | None = None,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
    transA: int = 0,
    transB: int = 0,
) -> Tensor:
    if c is None and alpha == 1:
        return paddle.matmul(a, b, bool(transA), bool(transB))
    if c is None or c.ndim == 0:
        raise NotImplementedError("Paddle's addmm adds a vector or a matrix")
    return paddle.addmm(c, a.T if transA else a, b.T if transB else b, beta, alpha)


def einsum(graph: Graph, *operands: Array, equation: str) -> Tensor:
    if equation != equation.lower():
        raise NotImplementedError("to Paddle a capital is the same label as its small letter")
    return paddle.einsum(equation, *map(graph.tensor, operands))


NETWORKS = (
    direct("matmul", paddle.matmul, tensors=2, validates=True),
    direct("gemm", gemm, tensors=3),
    Network("einsum", einsum),
)
