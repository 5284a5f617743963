"""Right kernels for the two specs beside this file."""

import math
from typing import Any

import numpy as np

import opconform

_erfc = np.vectorize(math.erfc, otypes=["float64"])


@opconform.op(dtypes=["float32", "float64"])
def bias_gelu_residual(x: Any, bias: Any, residual: Any) -> Any:
    biased = x + bias
    return biased / 2 * _erfc(biased / -math.sqrt(2)).astype(x.dtype) + residual


def soft_cap(x: Any, *, cap: float = 1.0) -> Any:
    return x.dtype.type(cap) * np.tanh(x / x.dtype.type(cap))
