// Attention, normalization, dropout and matrix products.
#include "framework/onnx/older_forms/change.hpp"

namespace opconform::onnx::older_forms {
namespace {

void undo_dropout_inputs(Node& node) {
  const oc_tensor* training = take_last(node, 2);
  require(training == nullptr || (training->dtype == OC_BOOL && training->rank == 0 &&
                                  abi::values<uint8_t>(*training)[0] == 0),
          "training_mode");
  require(node.output_count == 1, "a mask of stated contents");
  node.erase("seed");
  move_real(node, 1, "ratio");
}

void undo_attention_padding(Node& node) {
  remove_input(node, 6, "nonpad_kv_seqlen");
  const auto length = [](const oc_tensor* keys) {
    return keys != nullptr && keys->rank > 1 ? keys->shape[keys->rank - 2] : 0;
  };
  const oc_tensor* mask = node.inputs[3];
  require(mask == nullptr || mask->rank == 0 || mask->shape[mask->rank - 1] == 1 ||
              mask->shape[mask->rank - 1] >= length(node.inputs[1]) + length(node.inputs[4]),
          "a mask that is shorter than the keys");
}

/// The inputs from `first` to `last` used to have one dtype.
void require_one_dtype(const Node& node, size_t first, size_t last) {
  for (size_t i = first; i < last; ++i) {
    require(
        node.inputs[i] && node.inputs[i + 1] && node.inputs[i]->dtype == node.inputs[i + 1]->dtype,
        "a parameter of another dtype");
  }
}

void undo_training_mode(Node& node) {
  remove_flag(node, "training_mode", 0);
  require_one_dtype(node, 0, 4);
}

}  // namespace

Changes layer_changes() {
  return {
      {24, {"Attention"}, undo_attention_padding},
      {15, {"BatchNormalization"}, [](Node& node) { require_one_dtype(node, 0, 2); }},
      {14, {"BatchNormalization"}, undo_training_mode},
      {12, {"Dropout"}, undo_dropout_inputs},
      {11, {"Gemm"}, [](Node& node) { require(node.inputs[2] != nullptr, "an omitted C"); }},
  };
}

}  // namespace opconform::onnx::older_forms
