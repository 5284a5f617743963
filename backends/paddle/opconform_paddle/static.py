"""Builds a network as a static program, runs it, and checks what Paddle inferred about it."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import paddle

import opconform
from opconform.arguments import Array

from . import dtypes
from .network import Graph, Network, Tensor

DIMS = {"dims": ("static", "dynamic")}
_UNKNOWN = -1
# For an exported script. They take an output, its dtype, and the extents that each axis may show.
_INFERENCE_CHECKS = (
    "assert {0}.dtype.name.lower() == {1}, {0}.dtype",
    "assert len({0}.shape) == len({2}), {0}.shape",
    "assert all(extent in right for extent, right in zip({0}.shape, {2})), {0}.shape",
)


@contextmanager
def _no_python_stacks() -> Iterator[None]:
    """Each op would keep the stack that built it, which is slow, and begin its errors with that."""
    sys.tracebacklimit = 0
    try:
        yield
    finally:
        del sys.tracebacklimit


class Program(Graph):
    """With `dynamic`, the extents of data inputs are left open until it runs."""

    def __init__(
        self, network: Network, inputs: Sequence[Array], keywords: dict[str, Any], dynamic: bool
    ) -> None:
        self._dynamic = dynamic
        self.feed: dict[str, Array] = {}
        self.inputs: list[Tensor] = []
        paddle.enable_static()
        self.program = paddle.static.Program()
        with (
            _no_python_stacks(),
            paddle.static.program_guard(self.program, paddle.static.Program()),
        ):
            self.outputs = network.outputs(self, inputs, keywords)

    def _input(self, array: Array, shape: Sequence[int]) -> Tensor:
        if array.dtype.name.startswith("float8"):
            raise NotImplementedError("a static program cannot be fed float8")
        name = f"x{len(self.inputs)}"
        self.feed[name] = dtypes.to_carrier(array).copy(order="C")
        self.inputs.append(paddle.static.data(name, shape, array.dtype.name))
        return self.inputs[-1]

    def tensor(self, array: Array) -> Tensor:
        return self._input(array, [_UNKNOWN] * array.ndim if self._dynamic else array.shape)

    def parameter(self, array: Array) -> Tensor:
        return self._input(array, array.shape)

    def run(self, place: Any) -> tuple[Array, ...]:
        inferred = [(dtypes.name_of(each.dtype), tuple(each.shape)) for each in self.outputs]
        with _no_python_stacks():
            results = paddle.static.Executor(place).run(
                self.program, feed=self.feed, fetch_list=self.outputs, scope=paddle.static.Scope()
            )
        return tuple(
            self._held_to_inference(index, dtypes.from_carrier(result, dtype), dtype, shape)
            for index, (result, (dtype, shape)) in enumerate(zip(results, inferred))
        )

    def _held_to_inference(
        self, index: int, result: Array, dtype: str, shape: tuple[int, ...]
    ) -> Array:
        """Where the two differ, gives the judge the wrong one: the result or what was inferred."""
        if len(shape) == result.ndim and not self.shape_is_known:
            shape = tuple(ran if e == _UNKNOWN else e for e, ran in zip(shape, result.shape))
        inferred = opconform.numpy_dtype(dtype), shape
        if inferred == (result.dtype, result.shape):
            return result
        opconform.note(
            f"Paddle inferred {dtype}{list(shape)} before the program ran, "
            f"and the run gave {result.dtype}{list(result.shape)}"
        )
        is_right = inferred in opconform.expected()[index : index + 1]
        if is_right:
            return result
        unknown = () if self.shape_is_known else (_UNKNOWN,)
        extents = [(extent, *unknown) for extent in result.shape]
        for check in _INFERENCE_CHECKS:
            opconform.script_check(check, self.outputs[index], result.dtype.name, extents)
        return opconform.output(*inferred, index)
