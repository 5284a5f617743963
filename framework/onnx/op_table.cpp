#include "framework/onnx/op_table.hpp"

namespace opconform::onnx {
namespace {

// From ONNX 1.22. BatchNormalization, DFT, GridSample, GroupNormalization, Resize and RoiAlign are
// older than their `since`, but read the same arguments differently before it.
// clang-format off
constexpr Op table[] = {
    {"Abs", 7, 1}, {"Acos", 7, 1}, {"Acosh", 9, 1}, {"Add", 7, 2}, {"AffineGrid", 20, 2},
    {"And", 7, 2}, {"ArgMax", 7, 1}, {"ArgMin", 7, 1}, {"Asin", 7, 1}, {"Asinh", 9, 1},
    {"Atan", 7, 1}, {"Atanh", 9, 1}, {"Attention", 23, 3, 4}, {"AveragePool", 7, 1},
    {"BatchNormalization", 9, 5}, {"Bernoulli", 15, 1}, {"BitCast", 26, 1}, {"BitShift", 11, 2},
    {"BitwiseAnd", 18, 2}, {"BitwiseNot", 18, 1}, {"BitwiseOr", 18, 2}, {"BitwiseXor", 18, 2},
    {"BlackmanWindow", 17, 1}, {"Cast", 7, 1}, {"CastLike", 15, 2},
    {"CausalConvWithState", 27, 2, 2}, {"Ceil", 7, 1}, {"Celu", 12, 1}, {"CenterCropPad", 18, 2},
    {"Clip", 7, 1, 2}, {"Col2Im", 18, 3}, {"Compress", 9, 2}, {"Concat", 7, variadic},
    {"Constant", 7, 0},
    {"ConstantOfShape", 9, 1}, {"Conv", 7, 2, 1}, {"ConvInteger", 10, 2, 2},
    {"ConvTranspose", 7, 2, 1}, {"Cos", 7, 1}, {"Cosh", 9, 1}, {"CumProd", 26, 2},
    {"CumSum", 11, 2}, {"DFT", 20, 1, 2}, {"DeformConv", 19, 3, 2}, {"DepthToSpace", 7, 1},
    {"DequantizeLinear", 10, 2, 1}, {"Det", 11, 1}, {"Div", 7, 2}, {"Dropout", 7, 1, 2},
    {"DynamicQuantizeLinear", 11, 1}, {"Einsum", 12, variadic}, {"Elu", 7, 1}, {"Equal", 7, 2},
    {"Erf", 9, 1}, {"Exp", 7, 1}, {"Expand", 8, 2}, {"EyeLike", 9, 1}, {"Flatten", 7, 1},
    {"Floor", 7, 1}, {"GRU", 7, 3, 3}, {"Gather", 7, 2}, {"GatherElements", 11, 2},
    {"GatherND", 11, 2}, {"Gelu", 20, 1}, {"Gemm", 7, 2, 1}, {"GlobalAveragePool", 7, 1},
    {"GlobalLpPool", 7, 1}, {"GlobalMaxPool", 7, 1}, {"Greater", 7, 2}, {"GreaterOrEqual", 12, 2},
    {"GridSample", 20, 2}, {"GroupNormalization", 21, 3}, {"HammingWindow", 17, 1},
    {"HannWindow", 17, 1}, {"HardSigmoid", 7, 1}, {"HardSwish", 14, 1}, {"Hardmax", 7, 1},
    {"Identity", 7, 1}, {"InstanceNormalization", 7, 3}, {"IsInf", 10, 1}, {"IsNaN", 9, 1},
    {"LRN", 7, 1}, {"LSTM", 7, 3, 5}, {"LayerNormalization", 17, 2, 1}, {"LeakyRelu", 7, 1},
    {"Less", 7, 2}, {"LessOrEqual", 12, 2}, {"LinearAttention", 27, 3, 3}, {"Log", 7, 1},
    {"LogSoftmax", 7, 1}, {"LpNormalization", 7, 1}, {"LpPool", 7, 1}, {"MatMul", 7, 2},
    {"MatMulInteger", 10, 2, 2}, {"Max", 7, variadic}, {"MaxPool", 7, 1}, {"MaxRoiPool", 7, 2},
    {"MaxUnpool", 9, 2, 1}, {"Mean", 7, variadic}, {"MeanVarianceNormalization", 9, 1},
    {"MelWeightMatrix", 17, 5}, {"Min", 7, variadic}, {"Mish", 18, 1}, {"Mod", 10, 2},
    {"Mul", 7, 2}, {"Multinomial", 7, 1}, {"Neg", 7, 1}, {"NegativeLogLikelihoodLoss", 12, 2, 1},
    {"NonMaxSuppression", 10, 2, 3}, {"NonZero", 9, 1}, {"Not", 7, 1}, {"OneHot", 9, 3},
    {"Or", 7, 2}, {"PRelu", 7, 2}, {"Pad", 7, 2, 2}, {"Pow", 7, 2}, {"QLinearConv", 10, 8, 1},
    {"QLinearMatMul", 10, 8}, {"QuantizeLinear", 10, 2, 1}, {"RMSNormalization", 23, 2},
    {"RNN", 7, 3, 3}, {"RandomNormal", 7, 0}, {"RandomNormalLike", 7, 1}, {"RandomUniform", 7, 0},
    {"RandomUniformLike", 7, 1}, {"Range", 11, 3}, {"Reciprocal", 7, 1}, {"ReduceL1", 7, 1, 1},
    {"ReduceL2", 7, 1, 1}, {"ReduceLogSum", 7, 1, 1}, {"ReduceLogSumExp", 7, 1, 1},
    {"ReduceMax", 7, 1, 1}, {"ReduceMean", 7, 1, 1}, {"ReduceMin", 7, 1, 1},
    {"ReduceProd", 7, 1, 1}, {"ReduceSum", 7, 1, 1}, {"ReduceSumSquare", 7, 1, 1}, {"Relu", 7, 1},
    {"Reshape", 7, 2}, {"Resize", 11, 1, 3}, {"ReverseSequence", 10, 2}, {"RoiAlign", 16, 3},
    {"RotaryEmbedding", 23, 3, 1}, {"Round", 11, 1}, {"STFT", 17, 2, 2}, {"ScatterElements", 11, 3},
    {"ScatterND", 11, 3}, {"Selu", 7, 1}, {"Shape", 7, 1}, {"Shrink", 9, 1}, {"Sigmoid", 7, 1},
    {"Sign", 9, 1}, {"Sin", 7, 1}, {"Sinh", 9, 1}, {"Size", 7, 1}, {"Slice", 7, 3, 2},
    {"Softmax", 7, 1}, {"SoftmaxCrossEntropyLoss", 12, 2, 1}, {"Softplus", 7, 1},
    {"Softsign", 7, 1}, {"SpaceToDepth", 7, 1}, {"Split", 7, 1, 1}, {"Sqrt", 7, 1},
    {"Squeeze", 7, 1, 1}, {"Sub", 7, 2}, {"Sum", 7, variadic}, {"Swish", 24, 1}, {"Tan", 7, 1},
    {"Tanh", 7, 1}, {"TensorScatter", 24, 2, 1}, {"ThresholdedRelu", 10, 1}, {"Tile", 7, 2},
    {"TopK", 7, 2}, {"Transpose", 7, 1}, {"Trilu", 14, 1, 1}, {"Unique", 11, 1},
    {"Unsqueeze", 7, 2}, {"Where", 9, 3}, {"Xor", 7, 2},
};
// clang-format on

}  // namespace

std::span<const Op> ops() { return table; }

}  // namespace opconform::onnx
