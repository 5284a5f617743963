"""Runs static programs, and feeds one again where a call differs only in its data."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import opconform
from opconform.arguments import Array

from .executor import Executor
from .network import Network
from .recent import Recent
from .static import Program, static_mode

# An executor holds on to its last tensors.
_MOST_ELEMENTS_KEPT = 4096


def _program_key(
    network: Network, inputs: Sequence[Array], keywords: dict[str, Any], dynamic: bool
) -> Hashable:
    """All that the network's program can depend on. `repr` tells -0.0 from 0.0."""

    def seen(index: int, array: Array) -> Hashable:
        if index < network.data_inputs:
            return array.dtype, array.ndim if dynamic else array.shape
        return array.dtype, array.shape, array.tobytes()

    arrays = (None if array is None else seen(index, array) for index, array in enumerate(inputs))
    return network.name, repr(keywords), len(opconform.expected()), *arrays


class StaticRunner:
    def __init__(self, place: Any) -> None:
        self._place = place
        self._recent: Recent[tuple[Program, Executor]] = Recent()
        # An exported script must build its own program.
        self._reuses = not opconform.option("script_folder")

    def run(
        self, network: Network, inputs: Sequence[Array], keywords: dict[str, Any], dynamic: bool
    ) -> tuple[Array, ...]:
        elements = sum(array.size for array in inputs if array is not None)
        is_reusable = self._reuses and network.data_inputs > 0 and elements <= _MOST_ELEMENTS_KEPT
        key = _program_key(network, inputs, keywords, dynamic) if is_reusable else None
        if kept := self._recent.take(key):
            program, executor = kept
            program.feed_anew(inputs[: network.data_inputs])
        else:
            with static_mode():
                program = Program(network, inputs, keywords, dynamic)
                executor = Executor(program.program, self._place)
        results = executor.run(program.feed)
        if is_reusable:
            self._recent.put(key, (program, executor))
        return program.held_to_inference(results)
