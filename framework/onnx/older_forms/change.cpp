#include "framework/onnx/older_forms/change.hpp"

#include <cmath>

namespace opconform::onnx::older_forms {
namespace {

double real_value(const oc_tensor& scalar) {
  switch (scalar.dtype) {
    case OC_FLOAT16:
      return static_cast<double>(abi::values<_Float16>(scalar)[0]);
    case OC_FLOAT32:
      return abi::values<float>(scalar)[0];
    case OC_FLOAT64:
      return abi::values<double>(scalar)[0];
    default:
      throw Inexpressible{"a parameter of this dtype"};
  }
}

}  // namespace

void require(bool expressible, const char* what) {
  if (!expressible) throw Inexpressible{what};
}

const oc_tensor* take_last(Node& node, size_t index) {
  require(node.inputs.size() == index + 1, "a further input");
  const oc_tensor* tensor = node.inputs.back();
  node.inputs.pop_back();
  return tensor;
}

void remove_input(Node& node, size_t index, const char* what) {
  require(take_last(node, index) == nullptr, what);
}

void move_integers(Node& node, size_t index, const char* attribute) {
  const oc_tensor* list = take_last(node, index);
  if (list == nullptr) return;
  require(list->dtype == OC_INT64 && list->rank == 1, "a parameter that is no int64 list");
  node.add_integers(attribute, abi::values<int64_t>(*list));
}

void move_real(Node& node, size_t index, const char* attribute) {
  const oc_tensor* scalar = take_last(node, index);
  if (scalar == nullptr) return;
  // An attribute has no dtype or shape, so moving a wrong one would make an invalid call valid.
  require(scalar->rank == 0 && node.inputs[0] && scalar->dtype == node.inputs[0]->dtype,
          "a parameter that is no scalar of the data's dtype");
  const double value = real_value(*scalar);
  require(std::isnan(value) || static_cast<float>(value) == value,
          "a parameter that float32 cannot hold");
  node.add_real(attribute, value);
}

void remove_flag(Node& node, const char* attribute, int64_t as_it_was) {
  require(node.integer(attribute, as_it_was) == as_it_was, attribute);
  node.erase(attribute);
}

void remove_option(Node& node, const char* attribute, std::string_view as_it_was) {
  const ::onnx::AttributeProto* option = node.find(attribute);
  require(option == nullptr || option->s() == as_it_was, attribute);
  node.erase(attribute);
}

}  // namespace opconform::onnx::older_forms
