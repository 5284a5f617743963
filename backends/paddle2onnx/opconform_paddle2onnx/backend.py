"""Declares networks as kernels that build in Paddle, export, and run in ONNX Runtime."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnxruntime
import paddle
import paddle2onnx

import opconform
from opconform.arguments import Array
from opconform_paddle import dtypes
from opconform_paddle.backend import start
from opconform_paddle.eager import Eager
from opconform_paddle.network import Network, Tensor, direct
from opconform_paddle.recent import Recent
from opconform_paddle.static import DIMS, Program, static_mode

from .exporter import Exporter, Lack, Model, export_here
from .runtime import Runtime

_OPSETS = range(7, 22)
_DTYPES = [name for name in dtypes.NAMES if name not in dtypes.CARRIERS]


@dataclass(frozen=True)
class Export:
    network: Network
    paddle_ops: set[str]
    """The program must hold one of these, or the export would not be of the op under test."""
    onnx_ops: set[str]
    """The exported graph must hold one of these."""


class _ExportedProgram(Program):
    def seed_generator(self, seed: int | None) -> None:
        if seed is not None:
            raise NotImplementedError("the seed of Paddle's global generator is not exported")


def _tensors(op: Any) -> list[Tensor]:
    return [result for result in op.results() if result.is_dense_tensor_type()]


def _require_exportable(export: Export, built: Program) -> None:
    if any(dtypes.name_of(given.dtype) not in _DTYPES for given in (*built.inputs, *built.outputs)):
        raise NotImplementedError("ONNX Runtime's Python interface lacks bfloat16 and float8")
    ops = built.program.global_block().ops
    if any(op.attrs().get("is_test") is False for op in ops if op.name() == "pd_op.dropout"):
        raise NotImplementedError("a model is exported for inference, never for training")
    if export.paddle_ops.isdisjoint(op.name().removeprefix("pd_op.") for op in ops):
        raise NotImplementedError("Paddle builds no op for this call, so none is exported")


class _Pipeline:
    def __init__(self) -> None:
        self.eager = Eager(start("cpu"))
        self._runtime = Runtime(opconform.threads())
        self._exporter = Exporter()
        self._models: Recent[Model] = Recent()
        # Learning of a lack costs the exporter its life, so each is learnt once.
        self._lacks: dict[tuple[str, ...], str] = {}
        self._warm_up()

    def _warm_up(self) -> None:
        """Both libraries fill large tables on first use. After this, every fork inherits them."""
        with static_mode():
            built = Program(direct("abs", paddle.abs), [np.ones(1, np.float32)], {}, dynamic=False)
        self._runtime.run(export_here(built, _OPSETS[-1]), built.feed)

    def _export(self, built: Program, opset: int) -> Model:
        ops = built.program.global_block().ops
        typed_ops = tuple(f"{op.name()} {result.dtype}" for op in ops for result in _tensors(op))
        if typed_ops not in self._lacks:
            try:
                return self._exporter.export(built, opset)
            except Lack as lack:
                self._lacks[typed_ops] = str(lack)
        raise NotImplementedError(self._lacks[typed_ops])

    def _model(self, built: Program, opset: int) -> Model:
        # The text has the types and the wiring, but only some digits of each attribute.
        attributes = repr([op.attrs() for op in built.program.global_block().ops])
        key = opset, str(built.program), attributes
        model = self._models.take(key) or self._export(built, opset)
        self._models.put(key, model)
        return model

    def run(self, export: Export, built: Program, opset: int) -> tuple[Array, ...]:
        _require_exportable(export, built)
        model = self._model(built, opset)
        if model.opset != opset:
            raise NotImplementedError(f"Paddle2ONNX needs opset {model.opset} for this call")
        graph = f"the exported graph is {', '.join(model.nodes)}\n{model.complaints}".strip()
        if export.onnx_ops.isdisjoint(model.nodes):
            raise ValueError(f"no {' or '.join(sorted(export.onnx_ops))} was exported: {graph}")
        opconform.note(graph)
        return self._runtime.run(model.serialized, built.feed)


def _declare(export: Export, pipeline: _Pipeline) -> None:
    network = export.network

    @opconform.op(
        network.name,
        dtypes=_DTYPES,
        variants={
            "opset": reversed(_OPSETS),
            **DIMS,
            **network.variants,
            "control": ("none", "eager"),
        },
        strided=False,
    )
    def kernel(
        *inputs: Array, opset: int, dims: str, control: str, **keywords: Any
    ) -> tuple[Array, ...]:
        with dtypes.missing_kernels_unsupported():
            if control == "eager":
                return pipeline.eager.run(network, inputs, keywords)
            with static_mode():
                built = _ExportedProgram(network, inputs, keywords, dynamic=dims == "dynamic")
        return pipeline.run(export, built, opset)


def declare(exports: Iterable[Export]) -> None:
    version = f"{paddle2onnx.__version__}, Paddle {paddle.__version__}"
    opconform.identify("paddle2onnx", version, f"ONNX Runtime {onnxruntime.__version__}, cpu")
    for kind in ("out_of_bounds", "input_modified"):
        opconform.cannot_check(kind, "ONNX Runtime is given copies of the inputs")
    pipeline = _Pipeline()
    for export in exports:
        _declare(export, pipeline)
