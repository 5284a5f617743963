// One call, as an ONNX node whose inputs still point at the call's tensors.
#pragma once

#include <onnx/onnx_pb.h>
#include <opconform/backend.hpp>

#include <string_view>
#include <vector>

#include "framework/onnx/op_table.hpp"

namespace opconform::onnx {

struct Node {
  /// Has the op type and attributes; ModelBuilder names the inputs and outputs.
  ::onnx::NodeProto& proto;
  /// One for each input that the op has at this opset; null where omitted.
  std::vector<const oc_tensor*>& inputs;
  int opset;
  int output_count;

  /// Null if it is not set.
  const ::onnx::AttributeProto* find(std::string_view name) const;
  int64_t integer(std::string_view name, int64_t otherwise) const;

  void erase(std::string_view name);
  void add_integer(const char* name, int64_t value);
  void add_integers(const char* name, abi::Extents values);
  void add_real(const char* name, double value);
};

/// Fills in an empty node with the call, in the op's newest form.
void describe_call(const Op& op, const oc_call& call, Node& node);

}  // namespace opconform::onnx
