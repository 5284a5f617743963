// Ops that work along an axis: reductions, softmax and selections.
#include <algorithm>

#include "framework/onnx/older_forms/change.hpp"

namespace opconform::onnx::older_forms {
namespace {

void undo_reduce_axes(Node& node) {
  const bool no_axes = node.inputs.back() == nullptr || node.inputs.back()->elements == 0;
  require(!no_axes || node.integer("noop_with_empty_axes", 0) == 0, "noop_with_empty_axes");
  node.erase("noop_with_empty_axes");
  move_integers(node, 1, "axes");
  // Only an absent attribute means every axis; an empty one has no stated meaning.
  if (no_axes) node.erase("axes");
}

/// These ops used to flatten every axis from `axis` on, and `axis` used to default to 1.
void undo_single_axis(Node& node) {
  const int64_t rank = node.inputs[0] ? node.inputs[0]->rank : 0;
  const int64_t axis = node.integer("axis", -1);
  require(axis >= -rank && axis < rank, "an axis out of range");
  const int64_t first = axis < 0 ? axis + rank : axis;
  require(std::ranges::all_of(abi::shape(*node.inputs[0]).subspan(static_cast<size_t>(first) + 1),
                              [](int64_t extent) { return extent == 1; }),
          "an axis other than the last");
  if (node.find("axis") == nullptr && first != 1) node.add_integer("axis", first);
}

void undo_top_k_input(Node& node) {
  const oc_tensor* k = take_last(node, 1);
  require(k && k->dtype == OC_INT64 && k->rank == 1 && k->elements == 1, "this form of K");
  node.add_integer("k", abi::values<int64_t>(*k)[0]);
}

void undo_top_k_order(Node& node) {
  remove_flag(node, "largest", 1);
  remove_flag(node, "sorted", 1);
}

}  // namespace

Changes reduction_changes() {
  return {
      {18,
       {"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceMax", "ReduceMean",
        "ReduceMin", "ReduceProd", "ReduceSumSquare"},
       undo_reduce_axes},
      {13, {"ReduceSum"}, undo_reduce_axes},
      {13, {"Hardmax", "LogSoftmax", "Softmax"}, undo_single_axis},
      {12, {"ArgMax", "ArgMin"}, [](Node& node) { remove_flag(node, "select_last_index", 0); }},
      {11, {"TopK"}, undo_top_k_order},
      {10, {"TopK"}, undo_top_k_input},
  };
}

}  // namespace opconform::onnx::older_forms
