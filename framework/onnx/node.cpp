#include "framework/onnx/node.hpp"

#include <algorithm>

namespace opconform::onnx {
namespace {

using ::onnx::AttributeProto;

AttributeProto& add(Node& node, const char* name, AttributeProto::AttributeType type) {
  AttributeProto& attribute = *node.proto.add_attribute();
  attribute.set_name(name);
  attribute.set_type(type);
  return attribute;
}

void add_attribute(Node& node, const oc_attribute& from) {
  const auto count = static_cast<size_t>(from.count);
  switch (from.kind) {
    case OC_INT:
      // Dropout is the one op whose seed ONNX declares as an integer.
      if (std::string_view(from.name) == "seed" && node.proto.op_type() != "Dropout") {
        return node.add_real(from.name, static_cast<double>(from.ints[0]));
      }
      return node.add_integer(from.name, from.ints[0]);
    case OC_FLOAT:
      return node.add_real(from.name, from.floats[0]);
    case OC_TEXT:
      if (const oc_dtype dtype = oc_dtype_named(from.text)) {
        return node.add_integer(from.name, dtype);
      }
      return add(node, from.name, AttributeProto::STRING).set_s(from.text);
    case OC_INTS:
      return node.add_integers(from.name, {from.ints, count});
    case OC_FLOATS:
      return add(node, from.name, AttributeProto::FLOATS)
          .mutable_floats()
          ->Add(from.floats, from.floats + count);
  }
}

}  // namespace

const AttributeProto* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(proto.attribute(), name, &AttributeProto::name);
  return found == proto.attribute().end() ? nullptr : &*found;
}

int64_t Node::integer(std::string_view name, int64_t otherwise) const {
  const AttributeProto* found = find(name);
  return found ? found->i() : otherwise;
}

void Node::erase(std::string_view name) {
  const auto found = std::ranges::find(proto.attribute(), name, &AttributeProto::name);
  if (found != proto.attribute().end()) proto.mutable_attribute()->erase(found);
}

void Node::add_integer(const char* name, int64_t value) {
  add(*this, name, AttributeProto::INT).set_i(value);
}

void Node::add_integers(const char* name, abi::Extents values) {
  add(*this, name, AttributeProto::INTS).mutable_ints()->Add(values.begin(), values.end());
}

void Node::add_real(const char* name, double value) {
  add(*this, name, AttributeProto::FLOAT).set_f(static_cast<float>(value));
}

void describe_call(const Op& op, const oc_call& call, Node& node) {
  node.proto.set_op_type(op.type);
  for (const oc_attribute* attribute :
       std::span(call.attributes, static_cast<size_t>(call.attribute_count))) {
    add_attribute(node, *attribute);
  }
  node.inputs.assign(call.inputs, call.inputs + call.input_count);
  node.inputs.resize(std::max(call.input_count, op.required_inputs + op.optional_inputs));
}

}  // namespace opconform::onnx
