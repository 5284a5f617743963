// Pools, convolutions and resizing.
#include <algorithm>

#include "framework/onnx/older_forms/change.hpp"

namespace opconform::onnx::older_forms {
namespace {

bool has_text(const Node& node, const char* attribute, std::string_view prefix) {
  return node.find(attribute) != nullptr && node.find(attribute)->s().starts_with(prefix);
}

void undo_dilations(Node& node) {
  if (const ::onnx::AttributeProto* list = node.find("dilations")) {
    const int64_t spatial_axes = node.inputs[0]->rank - 2;
    require(
        list->ints_size() == spatial_axes && std::ranges::count(list->ints(), 1) == spatial_axes,
        "dilations");
  }
  node.erase("dilations");
}

void undo_dilations_and_ceil_mode(Node& node) {
  undo_dilations(node);
  remove_flag(node, "ceil_mode", 0);
}

/// The first text put the odd pad on the other side, and had no rule for SAME with a stride.
void undo_derived_pads(Node& node) {
  require(node.find("output_shape") == nullptr && !has_text(node, "auto_pad", "SAME"),
          "a pad that is worked out");
}

void undo_symmetric_resize(Node& node) {
  require(!has_text(node, "coordinate_transformation_mode", "half_pixel_symmetric"),
          "half_pixel_symmetric");
}

void undo_resize_options(Node& node) {
  remove_flag(node, "antialias", 0);
  remove_option(node, "keep_aspect_ratio_policy", "stretch");
}

/// roi and scales used to be required, and empty where they did not apply.
void undo_optional_resize_inputs(Node& node) {
  static const oc_tensor empty = [] {
    static constexpr int64_t zero = 0;
    static float no_element;
    oc_tensor list{};
    list.dtype = OC_FLOAT32;
    list.rank = 1;
    list.shape = &zero;
    list.data = &no_element;
    return list;
  }();
  std::ranges::replace(std::span(node.inputs).subspan(1, 2), nullptr, &empty);
}

}  // namespace

Changes window_changes() {
  return {
      {19, {"AveragePool"}, undo_dilations},
      {19, {"Resize"}, undo_symmetric_resize},
      {18, {"LpPool"}, undo_dilations_and_ceil_mode},
      {18, {"Resize"}, undo_resize_options},
      {13, {"Resize"}, undo_optional_resize_inputs},
      {11, {"ConvTranspose"}, undo_derived_pads},
      {10, {"AveragePool", "MaxPool"}, undo_dilations_and_ceil_mode},
      {8, {"MaxPool"}, [](Node& node) { require(node.output_count == 1, "indices"); }},
  };
}

}  // namespace opconform::onnx::older_forms
