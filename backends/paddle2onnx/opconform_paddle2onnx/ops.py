"""Every op that Paddle2ONNX converts, with the Paddle ops and the ONNX ops that stand for it."""

from opconform_paddle.ops import NETWORKS

from .backend import Export

_NETWORKS = {network.name: network for network in NETWORKS}


def _export(name: str, paddle_ops: str, onnx_ops: str) -> Export:
    return Export(_NETWORKS[name], set(paddle_ops.split()), set(onnx_ops.split()))


EXPORTS = (
    _export("assign", "assign assign_value_", "Identity Add Constant"),
    _export("empty", "empty", "ConstantOfShape Constant"),
    _export("arange", "arange", "Range"),
    _export("paddle_arange", "arange", "Range"),
    _export("pad", "pad pad3d", "Pad"),
    _export("pad3d", "pad3d", "Pad"),
    _export("exp", "exp", "Exp"),
    _export("sqrt", "sqrt", "Sqrt"),
    _export("tanh", "tanh", "Tanh"),
    _export("add", "add scale", "Add"),
    _export("mul", "multiply scale", "Mul"),
    _export("div", "divide scale", "Div Mul"),
    _export("cast", "cast", "Cast"),
    _export("reduce_sum", "sum", "ReduceSum"),
    _export("reduce_max", "max", "ReduceMax"),
    _export("softmax", "softmax", "Softmax"),
    _export("matmul", "matmul", "MatMul"),
    _export("uniform", "uniform", "RandomUniform RandomUniformLike"),
    _export("normal", "gaussian", "RandomNormal RandomNormalLike"),
    _export("dropout", "dropout", "Dropout Identity"),
)
