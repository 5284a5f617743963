"""Runs a network in eager mode."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle

from opconform.arguments import Array, flat_memory

from . import dtypes
from .network import Graph, Network, Tensor


class Eager(Graph):
    """On the CPU, inputs are the guarded memory itself. On any device they keep their strides."""

    def __init__(self, place: Any) -> None:
        self._place = place
        self._on_host = isinstance(place, paddle.CPUPlace)

    def _contiguous(self, array: Array) -> Tensor:
        tensor = paddle.Tensor(
            value=dtypes.to_carrier(array),
            place=self._place,
            persistable=False,
            zero_copy=self._on_host,
        )
        name = dtypes.of_array(array)
        return tensor.view(name) if name.startswith("float8") else tensor

    def tensor(self, array: Array) -> Tensor:
        if array.flags.c_contiguous:
            return self._contiguous(array)
        memory, strides = flat_memory(array)
        return paddle.as_strided(self._contiguous(memory), array.shape, strides)

    def parameter(self, array: Array) -> Tensor:
        return self.tensor(array)

    def run(
        self, network: Network, inputs: Sequence[Array], keywords: dict[str, Any]
    ) -> tuple[Array, ...]:
        return tuple(
            dtypes.from_carrier(result.numpy(), dtypes.name_of(result.dtype))
            for result in network.outputs(self, inputs, keywords)
        )
