"""Keeps what was costly to make, for the next call that needs the same."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")
_CAPACITY = 256


class Recent(Generic[_Value]):
    """A value is taken out for use, and put back only if that went well."""

    def __init__(self) -> None:
        self._values: dict[Hashable, _Value] = {}

    def take(self, key: Hashable) -> _Value | None:
        return self._values.pop(key, None)

    def put(self, key: Hashable, value: _Value) -> None:
        self._values[key] = value
        if len(self._values) > _CAPACITY:
            del self._values[next(iter(self._values))]
