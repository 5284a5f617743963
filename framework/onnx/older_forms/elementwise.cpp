// Elementwise ops, casts and quantization.
#include <algorithm>
#include <limits>

#include "framework/onnx/older_forms/change.hpp"

namespace opconform::onnx::older_forms {
namespace {

void undo_saturated_infinity(Node& node) {
  const bool like = node.inputs.size() > 1 && node.inputs[1] != nullptr;
  const int64_t to = like ? int64_t{node.inputs[1]->dtype} : node.integer("to", OC_NO_DTYPE);
  require(
      node.integer("saturate", 1) == 0 || (to != OC_FLOAT8_E4M3FNUZ && to != OC_FLOAT8_E5M2FNUZ),
      "saturating an infinity to an fnuz type");
}

/// From opset 19 on the scale had the dtype of x; before that, the schema asks for float32.
void undo_free_scale_dtype(Node& node) {
  require(node.opset < 19 || node.inputs[0]->dtype == node.inputs[1]->dtype,
          "a scale of another dtype than x");
}

void undo_scale_per_axis(Node& node) { require(node.inputs[1]->rank == 0, "a list of scales"); }

void undo_clip_inputs(Node& node) {
  // The attributes default to float32's limits, which would cut a float64.
  require(
      !node.inputs[0] || node.inputs[0]->dtype != OC_FLOAT64 || (node.inputs[1] && node.inputs[2]),
      "an omitted float64 bound");
  move_real(node, 2, "max");
  move_real(node, 1, "min");
  const auto bound = [&](const char* name, float otherwise) {
    return node.find(name) ? node.find(name)->f() : otherwise;
  };
  constexpr float largest = std::numeric_limits<float>::max();
  require(bound("min", -largest) <= bound("max", largest), "a meaning for bounds out of order");
}

void undo_exponent_dtype(Node& node) {
  require(node.inputs[0] && node.inputs[1] && node.inputs[0]->dtype == node.inputs[1]->dtype,
          "an exponent of another dtype");
}

void undo_broadcasting(Node& node) {
  for (const oc_tensor* input : node.inputs) {
    require(input && std::ranges::equal(abi::shape(*input), abi::shape(*node.inputs[0])),
            "broadcasting");
  }
}

}  // namespace

Changes elementwise_changes() {
  return {
      {24, {"Cast", "CastLike"}, undo_saturated_infinity},
      {23, {"QuantizeLinear"}, undo_free_scale_dtype},
      {13, {"DequantizeLinear", "QuantizeLinear"}, undo_scale_per_axis},
      {12, {"Pow"}, undo_exponent_dtype},
      {11, {"Clip"}, undo_clip_inputs},
      {8, {"Max", "Mean", "Min", "Sum"}, undo_broadcasting},
  };
}

}  // namespace opconform::onnx::older_forms
