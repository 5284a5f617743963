"""Ops that combine or order the elements along axes."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

import opconform
from opconform.arguments import Array, reduced_axes, require_elements_to_reduce

from .declaring import Function, declare

warnings.filterwarnings("ignore", r"var\(\): degrees of freedom")


def reduction(name: str, function: Function, **forms: Any) -> None:
    """`function` takes the data, the axes, whether to keep them, `out`, and any variants."""

    def reduce(
        data: Tensor,
        axes: Array | None = None,
        *,
        keepdims: int = 1,
        noop_with_empty_axes: int = 0,
        out: Tensor | None = None,
        **variants: str,
    ) -> Tensor:
        dims = reduced_axes(axes, noop_with_empty_axes) or list(range(data.ndim))
        result: Tensor = function(data, dims, bool(keepdims), out=out, **variants)
        # Not every form of a reduction takes `out`.
        return result if out is None or result is out else out.copy_(result)

    declare(name, reduce, out=True, validates=True, **forms)


def of_floats(function: Function) -> Function:
    def checked(data: Tensor, *arguments: Any, **keywords: Any) -> Any:
        if not data.is_floating_point():
            raise NotImplementedError("PyTorch has this reduction only with a float result")
        return function(data, *arguments, **keywords)

    return checked


def require_wide(data: Tensor) -> None:
    if data.is_floating_point() and data.itemsize < 4:
        raise NotImplementedError("PyTorch needs two kernels, and would round to 16 bits between")


def total(data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    return torch.sum(data, dims, keep, dtype=data.dtype, out=out)


def sum_of_squares(data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    require_wide(data)
    return total(data.square(), dims, keep, out)


def log_of_sum(data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    require_wide(data)
    return torch.log(total(data, dims, keep, None), out=out)


def norm(order: int, data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    result: Tensor = torch.linalg.vector_norm(data, order, dims or None, keep, out=out)
    return result


def product(data: Tensor, dims: list[int], keep: bool, out: Tensor | None) -> Tensor:
    if len(dims) == 1:
        return torch.prod(data, dims[0], keep, dtype=data.dtype, out=out)
    if len(dims) < data.ndim:
        raise NotImplementedError("PyTorch multiplies along one axis or all")
    return torch.prod(data, dtype=data.dtype).reshape([1] * data.ndim * keep)


def extremum(
    largest: bool, data: Tensor, dims: list[int], keep: bool, out: Tensor | None, entry: str
) -> Tensor:
    require_elements_to_reduce(data.shape, dims)
    if entry == "values" or 1 < len(dims) < data.ndim:
        return (torch.amax if largest else torch.amin)(data, dims, keep, out=out)
    dim = dims[0] if len(dims) == 1 else None
    if entry == "aminmax":
        return torch.aminmax(data, dim=dim, keepdim=keep)[largest]
    function = torch.max if largest else torch.min
    if dim is None:
        return function(data).reshape([1] * data.ndim * keep)
    return function(data, dim, keep).values


def index_of(
    largest: bool,
    data: Tensor,
    *,
    axis: int = 0,
    keepdims: int = 1,
    select_last_index: int = 0,
    entry: str,
) -> Tensor:
    if select_last_index:
        raise NotImplementedError("PyTorch gives the first of equal elements")
    if entry == "with_values":
        return (torch.max if largest else torch.min)(data, axis, bool(keepdims)).indices
    return (torch.argmax if largest else torch.argmin)(data, axis, bool(keepdims))


def hardmax(x: Tensor, *, axis: int = -1) -> Tensor:
    require_elements_to_reduce(x.shape, [axis])
    return torch.zeros_like(x).scatter_(axis, x.argmax(axis, keepdim=True), 1)


def scan(name: str, function: Function, overwrite: Function) -> None:
    def run(
        kernel: Function, x: Tensor, axis: Array, exclusive: int = 0, reverse: int = 0, **out: Any
    ) -> Any:
        if exclusive or reverse:
            raise NotImplementedError("PyTorch's scans are inclusive, and run forward")
        return kernel(x, int(axis), dtype=x.dtype, **out)

    declare(
        name, partial(run, function), out=True, in_place=partial(run, overwrite), validates=True
    )


def topk(
    x: Tensor, k: Array, *, axis: int = -1, largest: int = 1, sorted: int = 1
) -> tuple[Tensor, ...]:
    return tuple(torch.topk(x, int(k[0]), axis, bool(largest), bool(sorted)))


def sort(x: Tensor, *, axis: int = -1, descending: int = 0, stable: int = 1) -> tuple[Tensor, ...]:
    return tuple(torch.sort(x, dim=axis, descending=bool(descending), stable=bool(stable)))


def var(
    x: Tensor,
    *,
    axis: Sequence[int] | None = None,
    correction: float = 0,
    keepdims: int = 0,
    out: Tensor | None = None,
) -> Tensor:
    return torch.var(x, axis, correction=correction, keepdim=bool(keepdims), out=out)


reduction("reduce_sum", total)
reduction("reduce_sum_square", sum_of_squares)
reduction("reduce_log_sum", of_floats(log_of_sum))
reduction("reduce_mean", of_floats(torch.mean))
reduction("reduce_logsumexp", of_floats(torch.logsumexp))
reduction("reduce_l1", of_floats(partial(norm, 1)))
reduction("reduce_l2", of_floats(partial(norm, 2)))
reduction("reduce_prod", product)
for _end, _largest in (("max", True), ("min", False)):
    reduction(
        f"reduce_{_end}",
        partial(extremum, _largest),
        variants={"entry": ("values", "with_indices", "aminmax")},
    )
    declare(
        f"arg{_end}",
        partial(index_of, _largest),
        variants={"entry": ("indices", "with_values")},
        validates=True,
    )
declare("hardmax", hardmax)
scan("cumsum", torch.cumsum, Tensor.cumsum_)
scan("cumprod", torch.cumprod, Tensor.cumprod_)
# PyTorch's documentation says that the indices of tied elements may vary from call to call.
opconform.allow("nondeterministic:topk")
declare("topk", topk, validates=True)
declare("sort", sort, validates=True)
declare("var", var, out=True, validates=True)
declare("matmul", torch.matmul, tensors=2, out=True, validates=True)
