#include "ops/elementwise/each_element.hpp"

namespace opconform::ops {

const Tensor& second_operand(const Call& call) {
  static const Tensor zero(DType::int32, {});
  const auto& inputs = call.spec().inputs;
  return inputs.size() > 1 && inputs[1].role == Role::data ? call.input(1) : zero;
}

double flushed(const Call& call, double x) {
  return info(call.input(0).dtype()).format.is_subnormal(x) ? x * 0 : x;
}

}  // namespace opconform::ops
