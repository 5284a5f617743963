"""Random ops. A seed gets a generator of its own; with none, the device's default one runs on."""

from __future__ import annotations

import torch
from torch import Tensor

import opconform
from opconform.arguments import Array

from .declaring import declare
from .device import DEVICE, DTYPES, ON_HOST

Shape = tuple[int, ...]


def _generator(seed: int | None) -> torch.Generator | None:
    return None if seed is None else torch.Generator(DEVICE).manual_seed(seed)


def _empty(shape: Shape, dtype: str) -> Tensor:
    return torch.empty(shape, dtype=DTYPES[dtype], device=DEVICE)


def uniform(
    *,
    shape: Shape,
    low: float = 0.0,
    high: float = 1.0,
    seed: int | None = None,
    dtype: str = "float32",
) -> Tensor:
    return _empty(shape, dtype).uniform_(low, high, generator=_generator(seed))


def normal(
    *,
    shape: Shape,
    mean: float = 0.0,
    scale: float = 1.0,
    seed: int | None = None,
    dtype: str = "float32",
) -> Tensor:
    return _empty(shape, dtype).normal_(mean, scale, generator=_generator(seed))


def _empty_like(x: Tensor, dtype: str | None) -> Tensor:
    return torch.empty_like(x, dtype=x.dtype if dtype is None else DTYPES[dtype])


def uniform_like(
    x: Tensor,
    *,
    low: float = 0.0,
    high: float = 1.0,
    seed: int | None = None,
    dtype: str | None = None,
) -> Tensor:
    return _empty_like(x, dtype).uniform_(low, high, generator=_generator(seed))


def normal_like(
    x: Tensor,
    *,
    mean: float = 0.0,
    scale: float = 1.0,
    seed: int | None = None,
    dtype: str | None = None,
) -> Tensor:
    return _empty_like(x, dtype).normal_(mean, scale, generator=_generator(seed))


def randint(
    *, shape: Shape, low: int = 0, high: int, seed: int | None = None, dtype: str = "int64"
) -> Tensor:
    generator = _generator(seed)
    return torch.randint(low, high, shape, generator=generator, dtype=DTYPES[dtype], device=DEVICE)


def bernoulli(x: Tensor, *, seed: int | None = None, dtype: str | None = None) -> Tensor:
    if dtype is None:
        return torch.bernoulli(x, generator=_generator(seed))
    return _empty(x.shape, dtype).bernoulli_(x, generator=_generator(seed))


def multinomial(
    logits: Tensor, *, sample_size: int = 1, seed: int | None = None, dtype: str = "int32"
) -> Tensor:
    weights = torch.softmax(logits, -1)
    drawn = torch.multinomial(weights, sample_size, replacement=True, generator=_generator(seed))
    return drawn.to(DTYPES[dtype])


def dropout(
    data: Tensor,
    ratio: Array | None = None,
    training_mode: Array | None = None,
    *,
    seed: int | None = None,
) -> Tensor | tuple[Tensor, Tensor]:
    rate = 0.5 if ratio is None else ratio.item()
    training = training_mode is not None and training_mode.item()
    # Dropout takes no generator, so the default one is seeded, and then put back as it was.
    devices = [] if ON_HOST else [DEVICE]
    with torch.random.fork_rng(devices, enabled=seed is not None, device_type=DEVICE.type):
        if seed is not None:
            torch.manual_seed(seed)
        if len(opconform.expected()) == 2:
            return torch.native_dropout(data, rate, training)
        return torch.dropout(data, rate, training)


declare("uniform", uniform)
declare("normal", normal)
declare("uniform_like", uniform_like)
declare("normal_like", normal_like)
declare("randint", randint)
declare("bernoulli", bernoulli)
declare("multinomial", multinomial)
declare("dropout", dropout)
