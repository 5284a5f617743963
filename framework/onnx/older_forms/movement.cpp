// Ops that create, move and index data.

#include "framework/onnx/older_forms/change.hpp"

namespace opconform::onnx::older_forms {
namespace {

void undo_pad_wrap(Node& node) {
  const ::onnx::AttributeProto* mode = node.find("mode");
  require(mode == nullptr || mode->s() != "wrap", "mode wrap");
}

void undo_pad_inputs(Node& node) {
  move_real(node, 2, "value");
  move_integers(node, 1, "pads");
}

void undo_slice_inputs(Node& node) {
  remove_input(node, 4, "the input steps");
  move_integers(node, 3, "axes");
  move_integers(node, 2, "ends");
  move_integers(node, 1, "starts");
}

/// The number of outputs used to say it, and the parts had to be equal.
void undo_split_count(Node& node) {
  if (node.find("num_outputs") == nullptr) return;
  const oc_tensor& input = *node.inputs[0];
  const int64_t written = node.integer("axis", 0);
  const int64_t axis = written < 0 ? written + input.rank : written;
  require(node.inputs[1] == nullptr && axis >= 0 && axis < input.rank &&
              input.shape[axis] % node.output_count == 0,
          "num_outputs");
  node.erase("num_outputs");
}

void undo_scatter_extremes(Node& node) {
  const ::onnx::AttributeProto* reduction = node.find("reduction");
  require(reduction == nullptr || (reduction->s() != "max" && reduction->s() != "min"),
          "a maximum or minimum");
}

void undo_shape_bounds(Node& node) {
  remove_flag(node, "start", 0);
  require(node.find("end") == nullptr, "end");
}

void undo_plain_constants(Node& node) {
  for (const ::onnx::AttributeProto& attribute : node.proto.attribute())
    require(attribute.name() == "value", "a value that is no tensor");
}

/// For an input that may count from the end since opset 11.
template <size_t index>
void undo_negative_input(Node& node) {
  const oc_tensor* input = node.inputs[index];
  if (input == nullptr ||
      std::string_view(oc_describe_dtype(input->dtype).name).starts_with("uint"))
    return;
  // Integers and floats alike have their sign at the top of their last byte.
  const size_t width = oc_describe_dtype(input->dtype).size;
  const std::span bytes(static_cast<const int8_t*>(input->data),
                        width * static_cast<size_t>(input->elements));
  for (size_t last = width - 1; last < bytes.size(); last += width)
    require(bytes[last] >= 0, "counting from the end");
}

}  // namespace

Changes movement_changes() {
  return {
      {27, {"Range"}, [](Node& node) { remove_flag(node, "stash_type", OC_FLOAT32); }},
      {19, {"Pad"}, undo_pad_wrap},
      {18, {"Pad"}, [](Node& node) { remove_input(node, 3, "the input axes"); }},
      {18, {"ScatterElements", "ScatterND"}, undo_scatter_extremes},
      {18, {"Split"}, undo_split_count},
      {16,
       {"ScatterElements", "ScatterND"},
       [](Node& node) { remove_option(node, "reduction", "none"); }},
      {15, {"Shape"}, undo_shape_bounds},
      {14, {"Reshape"}, [](Node& node) { remove_flag(node, "allowzero", 0); }},
      {13, {"Split"}, [](Node& node) { move_integers(node, 1, "split"); }},
      {13, {"Squeeze", "Unsqueeze"}, [](Node& node) { move_integers(node, 1, "axes"); }},
      {12, {"Constant"}, undo_plain_constants},
      {12, {"GatherND"}, [](Node& node) { remove_flag(node, "batch_dims", 0); }},
      {11, {"DepthToSpace"}, [](Node& node) { remove_option(node, "mode", "DCR"); }},
      {11, {"Gather"}, undo_negative_input<1>},
      {11, {"OneHot"}, undo_negative_input<0>},
      {11, {"Pad"}, undo_pad_inputs},
      {11, {"Slice"}, undo_negative_input<3>},
      {10, {"Slice"}, undo_slice_inputs},
  };
}

}  // namespace opconform::onnx::older_forms
