#include "framework/onnx/older_forms.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/onnx/older_forms/change.hpp"

namespace opconform::onnx {
namespace {

using namespace older_forms;

void undo_negative_axes(Node& node) {
  if (node.proto.op_type() == "Gather") return;
  const ::onnx::AttributeProto* axes = node.find("axes");
  require(node.integer("axis", 0) >= 0 &&
              !(axes && std::ranges::any_of(axes->ints(), [](int64_t axis) { return axis < 0; })),
          "a negative axis");
}

/// So that each step sees the form that its opset introduced.
Changes newest_first() {
  Changes all;
  for (const auto family :
       {elementwise_changes, layer_changes, movement_changes, reduction_changes, window_changes})
    std::ranges::move(family(), std::back_inserter(all));
  std::ranges::stable_sort(all, std::greater(), &Change::opset);
  return all;
}

void undo(int opset, void (*step)(Node&), Node& node) {
  if (node.opset >= opset) return;
  try {
    step(node);
  } catch (const Inexpressible& error) {
    throw abi::Unsupported(fmt::format("{} needs opset {}", error.what, opset));
  }
}

}  // namespace

void lower_to_opset(Node& node) {
  static const Changes changes = newest_first();
  for (const Change& change : changes) {
    if (node.opset >= change.opset) break;
    if (std::ranges::count(change.ops, node.proto.op_type())) undo(change.opset, change.undo, node);
  }
  undo(11, undo_negative_axes, node);
}

}  // namespace opconform::onnx
