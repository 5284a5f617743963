"""An op as calls to Paddle's API, written once for eager mode, static graphs and export."""

from __future__ import annotations

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import paddle

from opconform.arguments import Array

Tensor = Any
"""A paddle.Tensor in eager mode, and a value of the program in a static graph."""

Function = Callable[..., Tensor]


class Graph(ABC):
    """Where a network is being built."""

    shape_is_known = False
    """A network sets this when it has given Paddle all it needs to infer every extent."""

    @abstractmethod
    def tensor(self, array: Array) -> Tensor:
        """An input that holds data."""

    @abstractmethod
    def parameter(self, array: Array) -> Tensor:
        """An input that holds weights, a shape, bounds or pads: its own shape is never dynamic."""

    def seed_generator(self, seed: int | None) -> None:
        """For an op that has no seed of its own. None must not run on from an earlier case's."""
        paddle.seed(secrets.randbits(31) if seed is None else seed)


@dataclass(frozen=True)
class Network:
    name: str
    build: Function
    """Takes the Graph, the inputs as arrays, and the attributes and variants as keywords.

    It gives a tensor, or a tuple of them.
    """
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    validates: bool = False
    """Whether `build` hands all its arguments to Paddle as they are."""
    in_place: bool = False
    """Whether `build` takes `in_place=True`."""
    data_inputs: int = 0
    """If `build` hands its first inputs to `graph.tensor` unread, and no others: how many.

    A static program is then fed again by later calls that differ only in those.
    """

    def outputs(
        self, graph: Graph, inputs: Sequence[Array], keywords: Mapping[str, Any]
    ) -> tuple[Tensor, ...]:
        built = self.build(graph, *inputs, **keywords)
        return built if isinstance(built, tuple) else (built,)


def direct(
    name: str, function: Function, *, tensors: int = 1, weights: int = 0, validates: bool = False
) -> Network:
    """`function` gets `tensors` inputs as data, `weights` as parameters, and others as arrays."""

    def build(graph: Graph, *inputs: Array | None, **keywords: Any) -> Tensor:
        makers = [graph.tensor] * tensors + [graph.parameter] * weights
        made = [None if each is None else make(each) for make, each in zip(makers, inputs)]
        return function(*made, *inputs[len(makers) :], **keywords)

    return Network(name, build, validates=validates, data_inputs=0 if weights else tensors)
