#include "framework/onnx/model_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/onnx/node.hpp"
#include "framework/onnx/older_forms.hpp"
#include "framework/onnx/packing.hpp"

namespace opconform::onnx {
namespace {

/// The IR version that each opset was released with, so that any runtime that has the opset loads
/// the model. Version 4 is the first in which an initializer need not be an input too.
int64_t ir_version(int opset) {
  constexpr int first_opsets[] = {10, 11, 12, 15, 19, 21, 23, 24, 25};  // Of versions 5, 6, ...
  return 4 + (std::ranges::upper_bound(first_opsets, opset) - first_opsets);
}

/// What a call gives Constant and ConstantOfShape as a last input, ONNX holds in an attribute.
void embed_value(const Op& op, Node& node) {
  if (!node.proto.op_type().starts_with("Constant") ||
      std::ssize(node.inputs) <= op.required_inputs)
    return;
  ::onnx::AttributeProto& attribute = *node.proto.add_attribute();
  attribute.set_name("value");
  attribute.set_type(::onnx::AttributeProto::TENSOR);
  store_tensor(*attribute.mutable_t(), "value", *node.inputs.back());
  node.inputs.pop_back();
}

/// An invalid call does not say how many outputs it has. With a wrong number, it would be refused
/// for that alone.
int outputs_of_invalid(const Node& node) {
  const std::string& type = node.proto.op_type();
  if (type == "TopK") return 2;
  if (type == "BatchNormalization") return node.integer("training_mode", 0) != 0 ? 3 : 1;
  if (type != "Split") return 1;
  constexpr int64_t most_parts = 4096;
  const int64_t parts = node.inputs[1] ? node.inputs[1]->elements : node.integer("num_outputs", 1);
  return static_cast<int>(std::clamp<int64_t>(parts, 1, most_parts));
}

}  // namespace

void declare_tensor(::onnx::ValueInfoProto& value, const std::string& name, const oc_tensor& tensor,
                    bool static_dimensions) {
  value.set_name(name);
  ::onnx::TypeProto::Tensor& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(tensor.dtype);
  ::onnx::TensorShapeProto& shape = *type.mutable_shape();
  for (const int64_t extent : abi::shape(tensor)) {
    ::onnx::TensorShapeProto::Dimension& dimension = *shape.add_dim();
    if (static_dimensions) dimension.set_dim_value(extent);
  }
}

void store_tensor(::onnx::TensorProto& proto, const std::string& name, const oc_tensor& tensor) {
  proto.set_name(name);
  proto.set_data_type(tensor.dtype);
  proto.mutable_dims()->Add(tensor.shape, tensor.shape + tensor.rank);
  const auto elements = static_cast<size_t>(tensor.elements);
  const size_t size = stored_size(tensor.dtype, elements);
  if (!is_packed(tensor.dtype)) return proto.set_raw_data(tensor.data, size);
  std::string& raw = *proto.mutable_raw_data();
  raw.resize(size);
  pack(tensor.dtype, abi::values<std::byte>(tensor), std::as_writable_bytes(std::span(raw)));
}

const Model& ModelBuilder::build(const Op& op, const oc_call& call, const ModelForm& form) {
  model_.proto.Clear();
  model_.proto.set_ir_version(ir_version(form.opset));
  model_.proto.add_opset_import()->set_version(form.opset);
  ::onnx::GraphProto& graph = *model_.proto.mutable_graph();
  graph.set_name(op.type);

  Node node{*graph.add_node(), inputs_, form.opset, call.expected_count};
  describe_call(op, call, node);
  if (call.expected_count == 0) node.output_count = outputs_of_invalid(node);
  embed_value(op, node);
  lower_to_opset(node);
  connect_inputs(node.proto, form);
  for (int i = 0; i < node.output_count; ++i) {
    const std::string name = fmt::format("y{}", i);
    node.proto.add_output(name);
    graph.add_output()->set_name(name);
  }
  return model_;
}

void ModelBuilder::connect_inputs(::onnx::NodeProto& node, const ModelForm& form) {
  while (!form.empty_names && !inputs_.empty() && inputs_.back() == nullptr) inputs_.pop_back();
  ::onnx::GraphProto& graph = *model_.proto.mutable_graph();
  model_.feeds.clear();
  model_.constants.clear();
  for (size_t i = 0; i < inputs_.size(); ++i) {
    std::string& name = *node.add_input();
    if (inputs_[i] == nullptr) continue;
    name = fmt::format("x{}", i);
    if (form.initializers && i > 0) {
      store_tensor(*graph.add_initializer(), name, *inputs_[i]);
      model_.constants.push_back(inputs_[i]);
    } else {
      declare_tensor(*graph.add_input(), name, *inputs_[i], form.static_dimensions);
      model_.feeds.push_back(inputs_[i]);
    }
  }
}

}  // namespace opconform::onnx
