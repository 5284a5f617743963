#include "ops/elementwise/pointwise.hpp"

namespace opconform::ops {
namespace {

bool contains(const Tensor& tensor, Int128 value) {
  oracles::BlockReader<Int128> reader(tensor, tensor.shape());
  for (int64_t left = tensor.size(); left > 0; left -= oracles::block_length) {
    const int64_t count = std::min(left, oracles::block_length);
    const Int128* values = reader.next(count);
    if (std::find(values, values + count, value) != values + count) return true;
  }
  return false;
}

/// The divisors on which an integer division of `dividend` may trap.
std::vector<Int128> trapping_divisors(const Tensor& dividend) {
  if (!is_integral(dividend.dtype())) return {};
  const auto lowest = static_cast<int64_t>(info(dividend.dtype()).lowest);
  if (lowest < 0 && contains(dividend, lowest)) return {0, -1};
  return {0};
}

/// Independent data seldom meets its own value, its negation or its neighbour, which is where
/// comparisons, differences and remainders go wrong.
void echo_first_operand(Draw& draw, const Tensor& a, Tensor& b) {
  if (a.shape() != b.shape() || !draw.call().inputs[1]->layout.strides.empty() ||
      draw.where("values") != nullptr || draw.turn().scale != generators::Scale::ordinary ||
      !draw.random().chance(0.15))
    return;
  for (int64_t i = 0; i < b.size(); ++i) {
    const Number x = a.number(i);
    const Number step = is_float(a.dtype()) ? info(a.dtype()).format.ulp(x) : 1;
    b.set(i, draw.random().among({x, x, -x, x + step, x - step, b.number(i)}));
  }
}

void draw_binary(Draw& draw, bool divides) {
  const auto [left, right] = draw.broadcast_pair(draw.shape());
  Tensor& a = draw.data(left);
  Tensor& b = draw.data(right);
  echo_first_operand(draw, a, b);
  if (!divides || !is_integral(a.dtype())) return;
  // A backend that stops at a zero divisor would never come to the other trap.
  const bool may_trap = draw.backend_validates() && draw.random().chance(0.1);
  const bool keeps_zeros = may_trap && draw.random().chance(0.5);
  for (const Int128 divisor : trapping_divisors(a)) {
    if (divisor == 0 ? keeps_zeros : may_trap) continue;
    for (int64_t i = 0; i < b.size(); ++i) {
      if (b.integer(i) != divisor) continue;
      b.set_integer(i, divisor != 0 ? -2 : may_trap && info(a.dtype()).lowest < 0 ? -1 : 1);
    }
  }
}

Signature binary_signature(const Call& call, bool divides) {
  const Tensor& a = call.input(0);
  const Tensor& b = call.input(1);
  call.require(a.dtype() == b.dtype(), "C1");
  const bool traps = divides && std::ranges::any_of(trapping_divisors(a), [&](Int128 divisor) {
                       return contains(b, divisor);
                     });
  return {{{a.dtype(), common_shape(call, "C2")}}, traps ? Standing::trapping : Standing::valid};
}

}  // namespace

Shape common_shape(const Call& call, std::string_view id) {
  Shape shape = call.input(0).shape();
  for (size_t slot = 1; slot < call.input_count(); ++slot) {
    std::optional<Shape> wider = oracles::broadcast_shapes(shape, call.input(slot).shape());
    call.require(wider.has_value(), id);
    shape = std::move(*wider);
  }
  return shape;
}

bool has_signalling_nan(const Call& call) {
  return std::ranges::any_of(call.as_case().data_inputs(), [](const Input* input) {
    const Tensor& tensor = input->tensor;
    for (int64_t i = 0; i < tensor.size() && is_float(tensor.dtype()); ++i) {
      if (!std::isnan(tensor.real(i))) continue;
      const auto quiet_bit = static_cast<size_t>(info(tensor.dtype()).format.precision - 2);
      if ((tensor.element(i)[quiet_bit / 8] >> quiet_bit % 8 & std::byte{1}) == std::byte{0})
        return true;
    }
    return false;
  });
}

spec::DerivedFeature broadcast_feature() {
  return {"broadcast", "1 if the shapes of the inputs differ, else 0", [](const Call& call) {
            return std::ranges::any_of(call.as_case().data_inputs(), [&](const Input* input) {
              return input->tensor.shape() != call.input(0).shape();
            });
          }};
}

OpSpec unary(OpSpec spec, std::vector<double> thresholds, bool mostly_positive) {
  spec.inputs = {{"input"}};
  spec.draw = [thresholds = std::move(thresholds), mostly_positive](Draw& draw) {
    draw.data(draw.shape(), {.thresholds = thresholds, .mostly_positive = mostly_positive});
  };
  spec.signature = like_input;
  spec.propagate = propagate_elementwise;
  spec.in_place = true;
  spec.sweeps = 1;
  return spec;
}

OpSpec binary(OpSpec spec, bool divides) {
  if (divides) {
    spec.verdict +=
        " Integer division by zero, or of the least value by -1, goes only to a backend that "
        "validates, which may refuse it but not crash.";
  }
  spec.inputs = {{"a"}, {"b"}};
  spec.rules = {{"C1", "a and b have one dtype"},
                {"C2", "the shapes of a and b broadcast",
                 [](Draw& draw) { return break_broadcast(draw, 0); }}};
  spec.features = {broadcast_feature()};
  spec.draw = [divides](Draw& draw) { draw_binary(draw, divides); };
  spec.signature = [divides](const Call& call) { return binary_signature(call, divides); };
  spec.propagate = propagate_elementwise;
  spec.in_place = true;
  return spec;
}

OpSpec predicate(OpSpec spec) {
  spec.signature = [of_operands = std::move(spec.signature)](const Call& call) {
    Signature signature = of_operands(call);
    signature.outputs[0].dtype = DType::boolean;
    return signature;
  };
  return spec;
}

}  // namespace opconform::ops
