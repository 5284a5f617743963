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


class Graph(ABC):
    """Where a network is being built."""

    shape_is_known = False
    """A network sets this when it has given Paddle all it needs to infer every extent."""

    @abstractmethod
    def tensor(self, array: Array) -> Tensor:
        """An input that holds data."""

    @abstractmethod
    def parameter(self, array: Array) -> Tensor:
        """An input that holds a shape, bounds or pads: its own shape is never dynamic."""

    def seed_generator(self, seed: int | None) -> None:
        """For an op that has no seed of its own. None must not run on from an earlier case's."""
        paddle.seed(secrets.randbits(31) if seed is None else seed)


@dataclass(frozen=True)
class Network:
    name: str
    build: Callable[..., Tensor]
    """Takes the Graph, the inputs as arrays, and the attributes and variants as keywords."""
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)
    validates: bool = False
    """Whether `build` hands all its arguments to Paddle as they are."""
    in_place: bool = False
    """Whether `build` takes `in_place=True`."""
