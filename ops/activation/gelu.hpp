// The bounds of GELU, for the op itself and for fused ops that have it as a step.
#pragma once

#include <numbers>

#include "oracles/formula.hpp"

namespace opconform::ops {

/// x / 2 * (1 + s), where 1 + s may also be one function that is `ulps` accurate.
template <class Real, class Value = oracles::Interval<Real>>
Value gelu_gate(const oracles::Arithmetic<Real>& math, const Value& x, const Value& s,
                double ulps) {
  const Value sum = math.add(Value::exactly(1), s);
  // That function's error comes on top of any that x has brought.
  const Value true_sum = x.low == x.high ? Value::exactly(sum.ideal) : sum;
  return math.multiply(math.multiply(Value::exactly(0.5), x),
                       math.either(sum, math.widen(true_sum, ulps)));
}

template <class Real>
oracles::Interval<Real> gelu(const oracles::Arithmetic<Real>& math,
                             const oracles::Interval<Real>& x) {
  const auto s = math.erf(math.multiply(x, math.constant(std::numbers::sqrt2_v<Number> / 2)));
  // 1 + erf(u) is erfc(-u), which has the limit of erf.
  return gelu_gate(math, x, s, oracles::ulp_limits::erf.single);
}

template <class Real>
oracles::Interval<Real> gelu_tanh(const oracles::Arithmetic<Real>& math,
                                  const oracles::Interval<Real>& x) {
  using namespace std::numbers;
  const auto cubic = math.multiply(math.constant(0.044715L), math.multiply(math.square(x), x));
  // ONNX's own formula holds 2 / pi as a constant, and takes its root.
  const auto scale = math.either(math.constant(sqrt2_v<Number> * inv_sqrtpi_v<Number>),
                                 math.sqrt(math.constant(2 * inv_pi_v<Number>)));
  // 1 + tanh(u) is 2 / (1 + exp(-2u)).
  return gelu_gate(math, x, math.tanh(math.widen(math.multiply(scale, math.add(x, cubic)), 1)),
                   oracles::ulp_limits::exp.single + 0.5 + oracles::ulp_limits::divide.single);
}

/// In both forms, infinity and NaN stay as they are, and minus infinity times 0 is indeterminate.
template <class Real>
oracles::Interval<Real> gelu_of_non_finite(const oracles::Interval<Real>& x) {
  return x.ideal < 0 ? oracles::Formula<Real>::indeterminate() : x;
}

// The same two for any `x`, finite or not.

template <class Real>
oracles::Interval<Real> gelu(const oracles::Formula<Real>& math, const oracles::Interval<Real>& x) {
  return std::isfinite(x.ideal) ? gelu(math.finite(), x) : gelu_of_non_finite(x);
}

template <class Real>
oracles::Interval<Real> gelu_tanh(const oracles::Formula<Real>& math,
                                  const oracles::Interval<Real>& x) {
  return std::isfinite(x.ideal) ? gelu_tanh(math.finite(), x) : gelu_of_non_finite(x);
}

}  // namespace opconform::ops
