from typing import Any

import numpy as np

exp = np.exp  # One function for each op, named after it.


def add(a: Any, b: Any) -> Any:
    return a + b


def reduce_max(
    data: Any, axes: Any = None, keepdims: int = 1, noop_with_empty_axes: int = 0
) -> Any:
    if data.size == 0:
        raise NotImplementedError("empty tensors")  # Counted and shown, but no finding.
    listed = () if axes is None else tuple(axes)
    return data.max(listed if listed or noop_with_empty_axes else None, keepdims=bool(keepdims))
