"""Starts Paddle on the device that the options name, and declares networks as kernels."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from typing import Any

import paddle

import opconform
from opconform.arguments import Array

from . import dtypes
from .eager import Eager
from .network import Network
from .reuse import StaticRunner
from .static import DIMS


def start(device: str) -> Any:
    """Returns Paddle's place for the device."""
    paddle.base.core.set_num_threads(opconform.threads())
    if device == "cpu":
        opconform.fork_workers()
    # The briefest form of error messages, and no pool of threads for each static program.
    paddle.set_flags({"FLAGS_call_stack_level": 0, "FLAGS_enable_pir_in_executor_trace_run": True})
    try:
        return paddle.set_device(device)
    except Exception as error:
        raise opconform.Failure(
            f"Paddle cannot use device={device}: {error}\n"
            "Name an interpreter whose Paddle has it with python=PATH"
        ) from error


def _declare(network: Network, eager: Eager, static: StaticRunner) -> None:
    @opconform.op(
        network.name,
        dtypes=dtypes.NAMES,
        variants={"graph": ("eager", "static"), **DIMS, **network.variants},
        in_place=network.in_place,
        validates=network.validates,
    )
    def kernel(*inputs: Array, graph: str, dims: str, **keywords: Any) -> tuple[Array, ...]:
        with dtypes.missing_kernels_unsupported():
            if graph == "eager":
                return eager.run(network, inputs, keywords)
            if keywords.get("in_place"):
                raise NotImplementedError("Paddle's in-place ops are for eager mode only")
            try:
                return static.run(network, inputs, keywords, dynamic=dims == "dynamic")
            except RuntimeError as error:
                # A program takes bfloat16 to oneDNN, which says no more than this on a CPU without
                # AVX-512. That is a lack if eager mode has no kernel either, as it will now say.
                if str(error) == "std::exception" and not paddle.base.core.supports_bfloat16():
                    eager.run(network, inputs, keywords)
                raise


def declare(networks: Iterable[Network]) -> None:
    if module := opconform.option("import"):
        importlib.import_module(module)
    device = opconform.option("device", "cpu")
    place = start(device)
    opconform.identify("paddle", paddle.__version__, device)
    # Paddle does not say which of equal elements it takes.
    opconform.allow("nondeterministic:topk")
    copied = "a static program" if device == "cpu" else "the device"
    for kind in ("out_of_bounds", "input_modified"):
        opconform.cannot_check(kind, f"{copied} works on copies of the inputs")
    eager, static = Eager(place), StaticRunner(place)
    for network in networks:
        _declare(network, eager, static)
