"""Declares networks as kernels that build in Paddle, export, and run in ONNX Runtime."""

from __future__ import annotations

import tempfile
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import paddle
import paddle2onnx

import opconform
from opconform.arguments import Array
from opconform_paddle import dtypes
from opconform_paddle.backend import start
from opconform_paddle.eager import Eager
from opconform_paddle.network import Network, Tensor
from opconform_paddle.static import DIMS, Program

from .exporter import Exporter, Lack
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


class _Pipeline:
    def __init__(self) -> None:
        self._place = start("cpu")
        self.eager = Eager(self._place)
        self._runtime = Runtime(opconform.threads())
        self._exporter = Exporter()
        # Learning of a lack costs the exporter its life, so each is learnt once.
        self._lacks: dict[tuple[str, ...], str] = {}

    def _export(self, built: Program, opset: int) -> bytes:
        ops = built.program.global_block().ops
        typed_ops = tuple(f"{op.name()} {result.dtype}" for op in ops for result in _tensors(op))
        if typed_ops not in self._lacks:
            try:
                return self._save_and_export(built, opset)
            except Lack as lack:
                self._lacks[typed_ops] = str(lack)
        raise NotImplementedError(self._lacks[typed_ops])

    def _save_and_export(self, built: Program, opset: int) -> bytes:
        executor = paddle.static.Executor(self._place)
        with tempfile.TemporaryDirectory(prefix="opconform-") as folder:
            paddle.static.save_inference_model(
                f"{folder}/model",
                built.inputs,
                list(built.outputs),
                executor,
                program=built.program,
            )
            return self._exporter.export(Path(folder, "model.json"), opset)

    def run(self, export: Export, built: Program, opset: int) -> tuple[Array, ...]:
        if any(
            dtypes.name_of(given.dtype) not in _DTYPES for given in (*built.inputs, *built.outputs)
        ):
            raise NotImplementedError("ONNX Runtime's Python interface lacks bfloat16 and float8")
        ops = built.program.global_block().ops
        if any(op.attrs().get("is_test") is False for op in ops if op.name() == "pd_op.dropout"):
            raise NotImplementedError("a model is exported for inference, never for training")
        held = {op.name().removeprefix("pd_op.") for op in ops}
        if not held & export.paddle_ops:
            raise NotImplementedError("Paddle builds no op for this call, so none is exported")
        model = self._export(built, opset)
        parsed = onnx.load_from_string(model)
        if (needed := parsed.opset_import[0].version) != opset:
            raise NotImplementedError(f"Paddle2ONNX needs opset {needed} for this call")
        nodes = [node.op_type for node in parsed.graph.node]
        graph = f"the exported graph is {', '.join(nodes)}\n{self._exporter.complaints()}".strip()
        if export.onnx_ops.isdisjoint(nodes):
            raise ValueError(f"no {' or '.join(sorted(export.onnx_ops))} was exported: {graph}")
        opconform.note(graph)
        return self._runtime.run(model, built.feed)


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
            built = _ExportedProgram(network, inputs, keywords, dynamic=dims == "dynamic")
        return pipeline.run(export, built, opset)


def declare(exports: Iterable[Export]) -> None:
    warnings.filterwarnings("ignore", "no variable in your model")
    version = f"{paddle2onnx.__version__}, Paddle {paddle.__version__}"
    opconform.identify("paddle2onnx", version, f"ONNX Runtime {onnxruntime.__version__}, cpu")
    for kind in ("out_of_bounds", "input_modified"):
        opconform.cannot_check(kind, "ONNX Runtime is given copies of the inputs")
    pipeline = _Pipeline()
    for export in exports:
        _declare(export, pipeline)
