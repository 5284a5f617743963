"""The `paddle2onnx` backend."""

import opconform_paddle2onnx.backend
import opconform_paddle2onnx.ops

opconform_paddle2onnx.backend.declare(opconform_paddle2onnx.ops.EXPORTS)
