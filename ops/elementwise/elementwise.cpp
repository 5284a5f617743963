#include "ops/elementwise/elementwise.hpp"

#include <fmt/format.h>

namespace opconform::ops {
namespace {

bool may_flush(const Call& call, const Output& output, double x) {
  return call.allowances().flush_subnormals && output.format().is_subnormal(x);
}

template <class Real>
void expect_elementary(const Call& call, Output& output, const Elementary& function) {
  const Tensor& input = call.input(0);
  const double limit = function.limit.of(input.dtype());
  const auto acceptable = [&](double x) {
    const Real exact = function.real(Real{x});
    return x == 0 || !std::isfinite(x) ? Acceptable::rounded(output.format(), exact)
                                       : Acceptable::within_ulps(output.format(), exact, limit);
  };
  for (int64_t i = 0; i < input.size(); ++i) {
    double x = input.real(i);
    if (may_flush(call, output, x) && !output.admits(i, acceptable(x)) &&
        output.admits(i, acceptable(x * 0))) {
      x *= 0;
    }
    output.expect(i, acceptable(x));
  }
}

/// Rounding twice is harmless for these operations, since a double has over twice the digits of
/// every narrower dtype; for float64 the one rounding is the hardware's.
void expect_rounded(const Call& call, Output& output, int64_t index, double a, double b,
                    const Arithmetic& operation) {
  const auto result = [&](double x, double y) {
    return Acceptable::rounded(output.format(), operation.real(x, y));
  };
  if (call.allowances().flush_subnormals && !output.admits(index, result(a, b))) {
    const Acceptable flushed =
        result(may_flush(call, output, a) ? a * 0 : a, may_flush(call, output, b) ? b * 0 : b);
    if (output.admits(index, flushed)) return output.expect(index, flushed);
  }
  output.expect(index, result(a, b));
}

void expect_arithmetic(const Call& call, Output& output, const Arithmetic& operation) {
  const Tensor& a = call.input(0);
  const Tensor& b = call.input(1);
  Walk in_a(output.shape(), oracles::broadcast_strides(a.shape(), output.shape()));
  Walk in_b(output.shape(), oracles::broadcast_strides(b.shape(), output.shape()));
  const bool floats = is_float(a.dtype());
  for (int64_t i = 0; i < output.size(); ++i, in_a.advance(), in_b.advance()) {
    if (floats) {
      expect_rounded(call, output, i, a.real(in_a.offset()), b.real(in_b.offset()), operation);
    } else if (const auto exact =
                   operation.integer(a.integer(in_a.offset()), b.integer(in_b.offset()))) {
      output.expect_integer(i, *exact);
    } else {
      output.unspecified();
    }
  }
}

bool contains(const Tensor& tensor, Int128 value) {
  for (int64_t i = 0; i < tensor.size(); ++i) {
    if (tensor.integer(i) == value) return true;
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

void draw_arithmetic(Draw& draw, bool divides) {
  const auto [left, right] = draw.broadcast_pair(draw.shape());
  const Tensor& a = draw.data(left);
  Tensor& b = draw.data(right);
  if (!divides || (draw.backend_validates() && draw.random().chance(0.1))) return;
  for (const Int128 divisor : trapping_divisors(a)) {
    for (int64_t i = 0; i < b.size(); ++i) {
      if (b.integer(i) == divisor) b.set_integer(i, divisor == 0 ? 1 : -2);
    }
  }
}

Signature arithmetic_signature(const Call& call, bool divides) {
  const Tensor& a = call.input(0);
  const Tensor& b = call.input(1);
  call.require(a.dtype() == b.dtype(), "C1");
  std::optional<Shape> shape = oracles::broadcast_shapes(a.shape(), b.shape());
  call.require(shape.has_value(), "C2");
  const bool traps = divides && std::ranges::any_of(trapping_divisors(a), [&](Int128 divisor) {
                       return contains(b, divisor);
                     });
  return {{{a.dtype(), std::move(*shape)}}, traps ? Standing::trapping : Standing::valid};
}

}  // namespace

Marks propagate_elementwise(const Call& call, const std::vector<Marks>& inputs) {
  const Shape shape = call.spec().signature(call).outputs[0].shape;
  Marks marks(static_cast<size_t>(element_count(shape)));
  for (size_t slot = 0; slot < inputs.size(); ++slot) {
    if (inputs[slot].empty()) continue;
    Walk walk(shape, oracles::broadcast_strides(call.input(slot).shape(), shape));
    for (uint8_t& flags : marks) {
      flags |= inputs[slot][static_cast<size_t>(walk.offset())];
      walk.advance();
    }
  }
  return marks;
}

bool break_broadcast(Draw& draw, size_t trailing) {
  const Shape& left = draw.call().inputs[0]->tensor.shape();
  Shape right = draw.call().inputs[1]->tensor.shape();
  for (size_t back = trailing + 1; back <= std::min(left.size(), right.size()); ++back) {
    const int64_t extent = left[left.size() - back];
    if (extent < 2) continue;
    right[right.size() - back] = extent + 1;
    draw.reshape_input(1, right);
    return true;
  }
  return false;
}

OpSpec elementary(OpSpec spec, Elementary function) {
  spec.verdict = fmt::format(
      "Within {} ULP in float32, {} in float64 and {} in 16-bit floats (the OpenCL full profile). "
      "At zeros, infinities and NaN, exactly as in C99 Annex F.",
      function.limit.single, function.limit.wide, function.limit.half);
  spec.inputs = {{"input"}};
  spec.draw = [function](Draw& draw) {
    draw.data(draw.shape(),
              {.thresholds = function.thresholds, .mostly_positive = function.mostly_positive});
  };
  spec.signature = like_input;
  spec.reference = [function = std::move(function)](const Call& call, Outputs outputs) {
    oracles::with_wider_type(outputs[0].dtype(), [&]<class Real>() {
      expect_elementary<Real>(call, outputs[0], function);
    });
  };
  spec.propagate = propagate_elementwise;
  spec.in_place = true;
  spec.sweeps = 1;
  return spec;
}

OpSpec arithmetic(OpSpec spec, Arithmetic operation) {
  spec.verdict =
      "Floats are correctly rounded, with IEEE 754's zeros, infinities and NaN. Integers are "
      "exact; "
      "a result that overflows is unspecified.";
  if (operation.divides) {
    spec.verdict +=
        " Integer division by zero, or of the least value by -1, goes only to a backend that "
        "validates, which may refuse it but not crash.";
  }
  spec.inputs = {{"a"}, {"b"}};
  spec.rules = {{"C1", "a and b have one dtype"},
                {"C2", "the shapes of a and b broadcast",
                 [](Draw& draw) { return break_broadcast(draw, 0); }}};
  spec.features = {{"broadcast", "1 if the shapes of a and b differ, else 0", [](const Call& call) {
                      return call.input(0).shape() != call.input(1).shape();
                    }}};
  spec.draw = [operation](Draw& draw) { draw_arithmetic(draw, operation.divides); };
  spec.signature = [operation](const Call& call) {
    return arithmetic_signature(call, operation.divides);
  };
  spec.reference = [operation](const Call& call, Outputs outputs) {
    expect_arithmetic(call, outputs[0], operation);
  };
  spec.propagate = propagate_elementwise;
  spec.in_place = true;
  return spec;
}

}  // namespace opconform::ops
