"""Builds a network as a static program, and checks what Paddle inferred about it."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import paddle

import opconform
from opconform.arguments import Array

from . import dtypes
from .executor import add_fetches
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
def static_mode() -> Iterator[None]:
    # Each op would keep the stack that built it, which is slow, and begin its errors with that.
    sys.tracebacklimit = 0
    try:
        # This keeps the eager tracer, which `disable_static` takes half a millisecond to replace.
        with paddle.base.framework._dygraph_guard(None):
            yield
    finally:
        del sys.tracebacklimit


def _fed(array: Array) -> Array:
    return np.asarray(dtypes.to_carrier(array), order="C")


class Program(Graph):
    """Make it in `static_mode`. With `dynamic`, the extents of data are left open."""

    def __init__(
        self, network: Network, inputs: Sequence[Array], keywords: dict[str, Any], dynamic: bool
    ) -> None:
        self._dynamic = dynamic
        self.feed: dict[str, Array] = {}
        self.inputs: list[Tensor] = []
        self.program = paddle.static.Program()
        with paddle.static.program_guard(self.program):
            self.outputs = network.outputs(self, inputs, keywords)
            self._inferred = [
                (dtypes.name_of(each.dtype), tuple(each.shape)) for each in self.outputs
            ]
            add_fetches(self.outputs)

    def _input(self, array: Array, shape: Sequence[int]) -> Tensor:
        dtype = dtypes.of_array(array)
        if dtype.startswith("float8"):
            raise NotImplementedError("a static program cannot be fed float8")
        name = f"x{len(self.inputs)}"
        self.feed[name] = _fed(array)
        self.inputs.append(paddle.static.data(name, shape, dtype))
        return self.inputs[-1]

    def tensor(self, array: Array) -> Tensor:
        return self._input(array, [_UNKNOWN] * array.ndim if self._dynamic else array.shape)

    def parameter(self, array: Array) -> Tensor:
        return self._input(array, array.shape)

    def feed_anew(self, inputs: Sequence[Array | None]) -> None:
        """In place of all those that it was built with."""
        self.feed = dict(zip(self.feed, (_fed(array) for array in inputs if array is not None)))

    def held_to_inference(self, results: Sequence[Array]) -> tuple[Array, ...]:
        return tuple(
            self._checked(index, dtypes.from_carrier(result, dtype), dtype, shape)
            for index, (result, (dtype, shape)) in enumerate(zip(results, self._inferred))
        )

    def _checked(self, index: int, result: Array, dtype: str, shape: tuple[int, ...]) -> Array:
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
