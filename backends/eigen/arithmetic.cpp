#include "elementwise.hpp"
#include "ops.hpp"

namespace opconform::eigen {
namespace {

using Signed = Floats::With<int8_t, int16_t, int32_t, int64_t>;

/// The bounds are broadcast like any operand.
void clip(const abi::Call& call) {
  const bool has_low = call.optional_input(1) != nullptr;
  const bool has_high = call.optional_input(2) != nullptr;
  run_elementwise(call, [&](const std::vector<Dense>& in, const Dense& result) {
    Numbers::dispatch(result.dtype(), [&]<class T>(T) {
      assign(result, as_array<T>(in[0]));
      if (has_low) assign(result, as_array<T>(result).max(as_array<T>(in[1])));
      if (has_high) assign(result, as_array<T>(result).min(as_array<T>(in.back())));
    });
  });
}

}  // namespace

void add_arithmetic(const oc_setup& setup) {
  add_unary<Numbers>(setup, "abs", [](const auto& x) { return x.abs(); });
  add_unary<Signed>(setup, "neg", std::negate{});
  add_unary<Signed>(setup, "sign", [](const auto& x) { return x.sign(); });
  add_unary<Signed>(setup, "relu", []<class X>(const X& x) { return x.max(typename X::Scalar{}); });
  add_binary<Numbers>(setup, "add", std::plus{});
  add_binary<Numbers>(setup, "sub", std::minus{});
  add_binary<Numbers>(setup, "mul", std::multiplies{});
  add_binary<Numbers>(setup, "div", std::divides{});
  add_binary<Floats>(setup, "Sum", std::plus{});
  add_binary<Floats>(setup, "pow", [](const auto& a, const auto& b) { return a.pow(b); });
  add_binary<Numbers>(setup, "Max", [](const auto& a, const auto& b) { return a.max(b); });
  add_binary<Numbers>(setup, "Min", [](const auto& a, const auto& b) { return a.min(b); });
  abi::add_op(setup, "clip", Numbers::dtypes, 0, clip);
}

}  // namespace opconform::eigen
