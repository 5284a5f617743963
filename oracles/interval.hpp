// Bounds for compound ops: write the usual stable formula over intervals that widen with each
// rounding, and the tolerance falls out.
#pragma once

#include <span>

#include "oracles/summation.hpp"
#include "oracles/ulp_limits.hpp"

namespace opconform::oracles {

/// Where a kernel's value for one step of a formula can lie.
template <class Real>
struct Interval {
  Real ideal = 0;  ///< With no rounding at all.
  Real low = 0;
  Real high = 0;
  /// The formula overflowed on finite input here or before, or divided by what may be zero.
  bool overflowed = false;

  static Interval exactly(Real value) { return {value, value, value}; }
  Real magnitude() const { return std::max(std::abs(low), std::abs(high)); }
};

/// The arithmetic that a kernel of one dtype is held to. Operands must be finite: infinite and NaN
/// input follows the standard's own formula, which the spec states itself.
template <class Real>
class Arithmetic {
 public:
  using Value = Interval<Real>;

  Arithmetic(DType dtype, const Allowances& allowances)
      : output_(info(dtype).format),
        working_(working_format(dtype, allowances)),
        limits_of_(working_.precision == float32_format.precision ? DType::float32 : dtype),
        underflow_(allowances.flush_subnormals ? working_.min_normal : working_.min_subnormal()),
        overflow_(working_.max + Real{working_.ulp(working_.max)} / 2),
        strict_(allowances.strict) {}

  const FloatFormat& working() const { return working_; }

  /// Widens by `ulps` spacings of the working format; one rounding is a half.
  [[gnu::always_inline]] Value widen(Value x, double ulps) const {
    x.overflowed = x.overflowed || !(x.magnitude() < overflow_);
    // The margin covers this code's own rounding, which has at least 11 bits more.
    const Real relative = working_.epsilon * (ulps + 0x1p-8);
    const Real absolute = underflow_ * std::max(ulps, 1.0);
    x.low -= std::abs(x.low) * relative + absolute;
    x.high += std::abs(x.high) * relative + absolute;
    return x;
  }

  Value add(const Value& a, const Value& b) const {
    return widen({a.ideal + b.ideal, a.low + b.low, a.high + b.high, a.overflowed || b.overflowed},
                 0.5);
  }

  Value subtract(const Value& a, const Value& b) const { return add(a, negate(b)); }

  static Value negate(const Value& x) { return {-x.ideal, -x.high, -x.low, x.overflowed}; }

  static Value maximum(const Value& a, const Value& b) {
    return {std::max(a.ideal, b.ideal), std::max(a.low, b.low), std::max(a.high, b.high),
            a.overflowed || b.overflowed};
  }

  static Value minimum(const Value& a, const Value& b) {
    return negate(maximum(negate(a), negate(b)));
  }

  /// What either of two usual formulas can give. The ideal value is the first's.
  static Value either(const Value& a, const Value& b) {
    return {a.ideal, std::min(a.low, b.low), std::max(a.high, b.high),
            a.overflowed || b.overflowed};
  }

  /// A constant or a real attribute. ONNX keeps those in float32, and its own formulas cast them to
  /// the data's dtype, so a kernel may hold it in any of the three ways.
  Value constant(Real x) const {
    const Real single = float32_format.nearest(x);
    const auto [low, high] =
        std::minmax({x, single, Real{output_.nearest(x)}, Real{output_.nearest(single)}});
    return {x, low, high, !std::isfinite(low) || !std::isfinite(high)};
  }

  /// Where the standard itself has an intermediate result stored in the output's dtype.
  Value stored(Value x) const {
    x.overflowed = x.overflowed || x.magnitude() > output_.max;
    x.low -= output_.ulp(x.low) / 2;
    x.high += output_.ulp(x.high) / 2;
    return x;
  }

  Value multiply(const Value& a, const Value& b) const {
    return widen(corners(a, b, [](Real x, Real y) { return x * y; }), 0.5);
  }

  /// Unlike `multiply(x, x)`, never negative.
  Value square(const Value& x) const {
    const Real least = x.low <= 0 && x.high >= 0 ? 0 : std::min(std::abs(x.low), std::abs(x.high));
    const Real most = x.magnitude();
    return not_negative(widen({x.ideal * x.ideal, least * least, most * most, x.overflowed}, 0.5));
  }

  /// A division, or a multiplication by the reciprocal.
  Value divide(const Value& a, const Value& b) const {
    if (b.low <= 0 && b.high >= 0) return {a.ideal / b.ideal, -infinity, infinity, true};
    return widen(corners(a, b, [](Real x, Real y) { return x / y; }),
                 ulp_limits::divide.of(limits_of_) + 0.5);
  }

  Value exp(const Value& x) const {
    const Real ideal = std::exp(x.ideal);
    const Real reach = std::max(x.ideal - x.low, x.high - x.ideal);
    // For a small d, exp(d) lies between 1 + d and 1 + d + d^2, which saves two calls of three.
    const Value exact =
        reach < Real{0x1p-10}
            ? Value{ideal, ideal * (1 - reach), ideal * (1 + reach + reach * reach), x.overflowed}
            : Value{ideal, std::exp(x.low), std::exp(x.high), x.overflowed};
    return not_negative(widen(exact, ulp_limits::exp.of(limits_of_)));
  }

  /// `x` must not be negative.
  Value sqrt(const Value& x) const {
    return not_negative(
        increasing(not_negative(x), ulp_limits::sqrt, [](Real v) { return std::sqrt(v); }));
  }

  Value tanh(const Value& x) const {
    return increasing(x, ulp_limits::tanh, [](Real v) { return std::tanh(v); });
  }

  Value erf(const Value& x) const {
    return increasing(x, ulp_limits::erf, [](Real v) { return std::erf(v); });
  }

  Value expm1(const Value& x) const {
    return increasing(x, ulp_limits::expm1, [](Real v) { return std::expm1(v); });
  }

  Value log(const Value& x) const {
    return increasing(not_negative(x), ulp_limits::log, [](Real v) { return std::log(v); });
  }

  /// `x` must be above -1.
  Value log1p(const Value& x) const {
    return increasing(x, ulp_limits::log1p, [](Real v) { return std::log1p(v); });
  }

  /// `x` must not be negative.
  Value pow(const Value& x, const Value& y) const {
    return not_negative(
        widen(corners(not_negative(x), y, [](Real a, Real b) { return std::pow(a, b); }),
              ulp_limits::pow.of(limits_of_)));
  }

  /// In any order.
  Value sum(std::span<const Value> terms) const {
    Value total;
    Real magnitude = 0;
    int64_t nonzero = 0;
    Real least = 0;
    Real most = 0;
    for (const Value& term : terms) {
      total = {total.ideal + term.ideal, total.low + term.low, total.high + term.high,
               total.overflowed || term.overflowed};
      magnitude += term.magnitude();
      least = std::min(least, term.low);
      most = std::max(most, term.low);
      nonzero += term.magnitude() != 0 ? 1 : 0;
    }
    const double roundoff = working_.unit_roundoff() + std::numeric_limits<Real>::epsilon();
    const Real error = magnitude * accumulated_error(std::max<int64_t>(nonzero - 1, 0), roundoff);
    // Adding terms of one sign never falls below the largest, however coarsely it rounds.
    const Real low = least < 0 ? total.low - error : std::max(total.low - error, most);
    return {total.ideal, low, total.high + error,
            total.overflowed || magnitude + error > working_.max};
  }

  /// In the tail of an activation, an error of `absolute` passes; not under `--strict`.
  Value tail(Value x, double absolute) const {
    if (strict_) return x;
    x.low = std::min(x.low, x.ideal - absolute);
    x.high = std::max(x.high, x.ideal + absolute);
    return x;
  }

  static Value not_negative(Value x) {
    x.low = std::max<Real>(x.low, 0);
    return x;
  }

  /// A finite interval, however wide, never admits NaN.
  Acceptable acceptable(const Value& x) const {
    if ((x.overflowed && !strict_) || !(x.low <= x.high)) return Acceptable::anything();
    Acceptable result = Acceptable::between(output_, x.ideal, x.low, x.high);
    result.by_policy = true;
    return result;
  }

 private:
  static Value corners(const Value& a, const Value& b, auto operation) {
    const Real p = operation(a.low, b.low), q = operation(a.low, b.high);
    const Real r = operation(a.high, b.low), s = operation(a.high, b.high);
    // Not std::minmax, whose branches are mispredicted on data of mixed signs.
    return {operation(a.ideal, b.ideal), std::min(std::min(p, q), std::min(r, s)),
            std::max(std::max(p, q), std::max(r, s)), a.overflowed || b.overflowed};
  }

  Value increasing(const Value& x, const UlpLimit& limit, auto function) const {
    const Real ideal = function(x.ideal);
    const auto at = [&](Real end) { return end == x.ideal ? ideal : function(end); };
    return widen({ideal, at(x.low), at(x.high), x.overflowed}, limit.of(limits_of_));
  }

  const FloatFormat& output_;
  const FloatFormat& working_;
  DType limits_of_;
  Real underflow_;
  Real overflow_;  ///< The least magnitude that rounds to infinity.
  bool strict_;
};

}  // namespace opconform::oracles
