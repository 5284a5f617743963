"""A backend: the two networks exported by Paddle2ONNX, and run by ONNX Runtime."""

from networks import ASSIGN_ADD, PAD3D_RESHAPE
from opconform_paddle2onnx.backend import Export, declare

declare(
    [
        Export(ASSIGN_ADD, paddle_ops={"assign", "assign_value_"}, onnx_ops={"Add"}),
        Export(PAD3D_RESHAPE, paddle_ops={"pad3d"}, onnx_ops={"Pad"}),
    ]
)
