#include "oracles/formula.hpp"

namespace opconform::oracles {
namespace {

template <class Real>
bool is_finite(const Interval<Real>& x) {
  return std::isfinite(x.ideal);
}

template <class Real>
bool is_zero(const Interval<Real>& x) {
  return x.low == 0 && x.high == 0;
}

template <class Real>
bool may_be_zero(const Interval<Real>& x) {
  return x.low <= 0 && x.high >= 0;
}

/// A result that IEEE 754 fixes, unless it is a NaN that neither operand brought.
template <class Real>
Interval<Real> settled(Real result, const Interval<Real>& a, const Interval<Real>& b) {
  const bool invalid = std::isnan(result) && !std::isnan(a.ideal) && !std::isnan(b.ideal);
  return {result, result, result, invalid || a.overflowed || b.overflowed};
}

}  // namespace

template <class Real>
Formula<Real>::Formula(DType dtype, const Allowances& allowances)
    : math_(dtype, allowances),
      underflow_(allowances.flush_subnormals ? working().min_normal : working().min_subnormal()),
      flushes_(allowances.flush_subnormals),
      strict_(allowances.strict) {}

template <class Real>
Formula<Real> Formula<Real>::in_precision_of(DType dtype, Allowances allowances) {
  allowances.half_accumulation = true;
  return {dtype, allowances};
}

template <class Real>
Interval<Real> Formula<Real>::held(double x, DType dtype) const {
  Value value = exactly(x);
  if (flushes_ && info(dtype).format.is_subnormal(x))
    value = {x, std::min(x, 0.0), std::max(x, 0.0)};
  return narrows(dtype) && std::isfinite(x) && working().nearest(x) != x ? math_.widen(value, 0.5)
                                                                         : value;
}

template <class Real>
Rounding Formula<Real>::step() const {
  // The margin covers the reference's own rounding.
  return {working().epsilon * (0.5 + 0x1p-8), static_cast<double>(underflow_), working().max};
}

template <class Real>
Rounding Formula<Real>::reading(DType dtype) const {
  Rounding rounding = narrows(dtype) ? step() : Rounding();
  rounding.absolute += static_cast<double>(flushable(dtype));
  return rounding;
}

template <class Real>
Rounding Formula<Real>::storing(DType dtype) const {
  const FloatFormat& format = info(dtype).format;
  if (&format == &working()) return {};
  return {format.unit_roundoff(), format.min_subnormal() + static_cast<double>(flushable(dtype)),
          format.max};
}

template <class Real>
Interval<Real> Formula<Real>::stored(const Value& x, DType dtype) const {
  const FloatFormat& format = info(dtype).format;
  if (&format == &working() || !is_finite(x) || is_zero(x)) return x;
  const Real magnitude = x.magnitude();
  Value result = loosen(x, format.ulp(magnitude) / 2 + flushable(dtype));
  result.overflowed = x.overflowed || magnitude > format.max;
  return result;
}

template <class Real>
Interval<Real> Formula<Real>::add(const Value& a, const Value& b) const {
  if (!is_finite(a) || !is_finite(b)) return settled(a.ideal + b.ideal, a, b);
  if (is_zero(b) && !b.overflowed) return {a.ideal + b.ideal, a.low, a.high, a.overflowed};
  return math_.add(a, b);
}

template <class Real>
Interval<Real> Formula<Real>::multiply(const Value& a, const Value& b) const {
  if (is_finite(a) && is_finite(b)) {
    return is_zero(a) || is_zero(b) ? settled<Real>(0, a, b) : math_.multiply(a, b);
  }
  const bool has_nan = std::isnan(a.ideal) || std::isnan(b.ideal);
  if (!has_nan && (may_be_zero(a) || may_be_zero(b))) return indeterminate();
  return settled(a.ideal * b.ideal, a, b);
}

template <class Real>
Interval<Real> Formula<Real>::divide(const Value& a, const Value& b) const {
  if (std::isnan(a.ideal) || std::isnan(b.ideal)) return settled<Real>(not_a_number, a, b);
  if (may_be_zero(b)) return indeterminate();
  if (!is_finite(a) || !is_finite(b) || is_zero(a)) return settled(a.ideal / b.ideal, a, b);
  return math_.divide(a, b);
}

template <class Real>
Interval<Real> Formula<Real>::mean(const Value& total, Real count) const {
  if (count == 1) return total;
  const bool fits = working().nearest(count) == count;
  return divide(total, fits ? exactly(count) : math_.widen(exactly(count), 0.5));
}

template <class Real>
Interval<Real> Formula<Real>::square(const Value& x) const {
  return !is_finite(x) || is_zero(x) ? settled(x.ideal * x.ideal, x, x) : math_.square(x);
}

template <class Real>
Interval<Real> Formula<Real>::sqrt(const Value& x) const {
  if (!is_finite(x) || is_zero(x) || x.ideal < 0) return settled(std::sqrt(x.ideal), x, x);
  return math_.sqrt(x);
}

template <class Real>
Interval<Real> Formula<Real>::log(const Value& x) const {
  if (is_finite(x) && x.low > 0) return math_.log(x);
  if (may_be_zero(x) && !is_zero(x)) return indeterminate();
  const Real result = std::log(x.ideal);
  return {result, result, result, x.overflowed};
}

template <class Real>
Interval<Real> Formula<Real>::pow(const Value& base, const Value& exponent) const {
  if (base.low <= 0 || (!is_finite(base) && may_be_zero(exponent))) return indeterminate();
  if (!is_finite(base)) return settled(std::pow(base.ideal, exponent.ideal), base, base);
  // Several times quicker than pow, and what it loses is far inside the limit of a kernel's pow.
  const Real logarithm = std::log(base.ideal);
  const Real ideal = std::exp(exponent.ideal * logarithm);
  // How far the logarithm of the result can move; log(1 + d) is at most d.
  const Real reach = exponent.magnitude() * (base.high - base.low) / base.low +
                     (exponent.high - exponent.low) * std::abs(logarithm);
  const Real growth = reach > Real{0x1p-10} ? std::exp(reach) : 1 + reach + reach * reach;
  const Value exact{ideal, ideal / growth, ideal * growth, base.overflowed};
  const bool half = working().precision < float32_format.precision;
  return math_.widen(exact, half ? ulp_limits::pow.half : ulp_limits::pow.single);
}

template <class Real>
Interval<Real> Formula<Real>::exp_below(const Value& x, Real largest) const {
  if (x.ideal == -infinity) return exactly(0);
  if (x.low == largest && x.high == largest) return {1, 1, 1, x.overflowed};
  // Past where exp vanishes in every dtype. If the subtraction overflows, it gives the same.
  if (x.high - largest < -800) return {0, 0, underflow_};
  // The subtraction rounds once. Kernels that go through exp2 then round a factor and a product.
  return math_.exp(
      math_.widen({x.ideal - largest, x.low - largest, x.high - largest, x.overflowed}, 1.5));
}

template <class Real>
Interval<Real> Formula<Real>::sum(std::span<const Value> terms) const {
  if (std::ranges::all_of(terms, is_finite<Real>)) return math_.sum(terms);
  Value total;
  Real finite_part = 0;
  for (const Value& term : terms) {
    if (is_finite(term)) finite_part += term.magnitude();
    total = settled(is_finite(term) ? total.ideal : total.ideal + term.ideal, total, term);
  }
  total.overflowed = total.overflowed || 2 * finite_part > working().max;
  return total;
}

template <class Real>
Interval<Real> Formula<Real>::sum(const SumBound& bound, const Terms<Real>& terms) const {
  const Real error = bound.error(terms);
  Value total =
      terms.non_finite == 0 ? loosen(exactly(terms.sum), error) : exactly(terms.non_finite);
  total.overflowed = (terms.magnitude + std::abs(terms.sum)) / 2 + error > working().max;
  return total;
}

template <class Real>
Acceptable Formula<Real>::acceptable(const FloatFormat& format, const Value& x) const {
  if (!is_finite(x)) {
    return x.overflowed ? Acceptable::anything()
                        : Acceptable::exactly(static_cast<double>(x.ideal));
  }
  if ((x.overflowed && !strict_) || !(x.low <= x.high)) return Acceptable::anything();
  Acceptable result = Acceptable::between(format, x.ideal, x.low, x.high);
  result.by_policy = true;
  return result;
}

template class Formula<double>;
template class Formula<Number>;

}  // namespace opconform::oracles
