"""The executor that `paddle.static.Executor` wraps.

The wrapper clones, prints and searches the program on each run, which takes longer than all the
rest. It also knows a program by its text, in which attributes have only six digits.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import paddle
from paddle.base import core

from opconform.arguments import Array

from .network import Tensor


def add_fetches(outputs: Sequence[Tensor]) -> None:
    """Ends the program that is being built with these results."""
    for index, output in enumerate(outputs):
        paddle._pir_ops.fetch(output, f"fetch{index}", index).persistable = True


class Executor:
    def __init__(self, program: Any, place: Any) -> None:
        self._place = place
        self._scope = paddle.static.Scope()
        plan = core.Plan([core.Job("default")], {"default": program})
        self._executor = paddle.base.executor._StandaloneExecutor(place, plan, self._scope)

    def __del__(self) -> None:
        # It points into the scope, so it must go first.
        self._executor = None

    def run(self, feed: Mapping[str, Array]) -> list[Array]:
        for name, array in feed.items():
            tensor = core.DenseTensor()
            tensor.set(array, self._place)
            core.set_feed_variable(self._scope, tensor, name, 0)
        results = list(self._executor.run(list(feed)))
        if any(result is None for result in results):
            raise ValueError("the program ran, and left an output without memory")
        return results
