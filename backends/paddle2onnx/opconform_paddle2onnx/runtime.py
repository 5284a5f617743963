"""Runs an exported model in ONNX Runtime."""

from __future__ import annotations

import re

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as errors

from opconform.arguments import Array

_FATAL_ONLY = 4
_UNKNOWN_TYPE = re.compile(r"tensor\(complex\d+\) is not currently registered or supported")


class Runtime:
    def __init__(self, threads: int) -> None:
        onnxruntime.set_default_logger_severity(_FATAL_ONLY)
        self._options = onnxruntime.SessionOptions()
        self._options.intra_op_num_threads = threads
        # The graph is to run as it was exported.
        self._options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL

    def run(self, model: bytes, feed: dict[str, Array]) -> tuple[Array, ...]:
        try:
            session = onnxruntime.InferenceSession(model, self._options, ["CPUExecutionProvider"])
        except errors.NotImplemented as error:
            lack = str(error).rpartition(" : ")[2].partition(" node with name")[0]
            raise NotImplementedError(f"ONNX Runtime: {lack}") from None
        except errors.Fail as error:
            if unknown_type := _UNKNOWN_TYPE.search(str(error)):
                raise NotImplementedError(f"ONNX Runtime: {unknown_type[0]}") from None
            raise
        used = {given.name: feed[given.name].copy() for given in session.get_inputs()}
        return tuple(session.run(None, used))
