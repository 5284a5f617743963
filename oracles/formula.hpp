// Interval arithmetic for formulas whose inputs may be infinite or NaN.
#pragma once

#include "oracles/estimate.hpp"

namespace opconform::oracles {

/// `Arithmetic`, extended to every input. A NaN gives NaN and an infinity follows IEEE 754, but an
/// indeterminate form, such as inf - inf or 0 / 0, leaves all that depends on it unspecified. An
/// exact zero stays exact, so that sparse data keeps its tight bound.
template <class Real>
class Formula {
 public:
  using Value = Interval<Real>;

  /// For a kernel that computes as it would for data of `dtype`.
  Formula(DType dtype, const Allowances& allowances);
  /// For steps that the standard has done in `dtype`, even if that has only 16 bits.
  static Formula in_precision_of(DType dtype, Allowances allowances);

  static Value exactly(Real x) { return Value::exactly(x); }
  static Value indeterminate() { return {not_a_number, not_a_number, not_a_number, true}; }
  static Value negate(const Value& x) { return Arithmetic<Real>::negate(x); }
  /// Widens by an absolute error.
  static Value loosen(Value x, Real error) {
    if (std::isfinite(x.ideal)) x = {x.ideal, x.low - error, x.high + error, x.overflowed};
    return x;
  }

  const Arithmetic<Real>& finite() const { return math_; }
  const FloatFormat& working() const { return math_.working(); }
  /// The most that one step can lose by underflow.
  Real underflow() const { return underflow_; }

  /// An element as a kernel holds it: narrowed to the working format, or flushed if allowed.
  Value read(const Tensor& tensor, int64_t index) const {
    const double x = tensor.real(index);
    return flushes_ || narrows(tensor.dtype()) ? held(x, tensor.dtype()) : exactly(x);
  }
  /// The most that flushing can take from an element of this dtype.
  Real flushable(DType dtype) const { return flushes_ ? info(dtype).format.min_normal : 0; }
  /// Where the standard has a step's result stored in `dtype`.
  Value stored(const Value& x, DType dtype) const;

  // What a step, `read` and `stored` do to an `Estimate`.
  Rounding step() const;
  Rounding reading(DType dtype) const;
  Rounding storing(DType dtype) const;

  Value add(const Value& a, const Value& b) const;
  Value subtract(const Value& a, const Value& b) const { return add(a, negate(b)); }
  Value multiply(const Value& a, const Value& b) const;
  Value divide(const Value& a, const Value& b) const;
  /// Divides by a count, which the working format may have to round.
  Value mean(const Value& total, Real count) const;
  Value square(const Value& x) const;
  Value sqrt(const Value& x) const;
  Value log(const Value& x) const;
  /// Indeterminate unless the base is positive.
  Value pow(const Value& base, const Value& exponent) const;
  /// exp(x - largest), for an `x` that is finite or -inf.
  Value exp_below(const Value& x, Real largest) const;

  /// In any order.
  Value sum(std::span<const Value> terms) const;
  Value sum(const SumBound& bound, const Terms<Real>& terms) const;

  Acceptable acceptable(const FloatFormat& format, const Value& x) const;
  void expect(Output& output, int64_t index, const Value& x) const {
    if (!output.is_recording() && !x.overflowed) {
      // What lies within the bounds passes without their being rounded to the grid, which is slow.
      const double got = output.got().real(index);
      const auto ideal = static_cast<double>(x.ideal);
      if (x.low <= got && got <= x.high && std::isfinite(ideal)) {
        return output.expect(
            index, {.ideal = ideal,
                    .residual = static_cast<double>(x.ideal - ideal),
                    .low = got,
                    .high = got,
                    .radius = static_cast<double>(std::max(x.high - x.ideal, x.ideal - x.low))});
      }
    }
    output.expect(index, acceptable(output.format(), x));
  }

 private:
  bool narrows(DType dtype) const {
    const FloatFormat& format = info(dtype).format;
    return format.precision > working().precision || format.max > working().max;
  }
  Value held(double x, DType dtype) const;

  Arithmetic<Real> math_;
  Real underflow_;
  bool flushes_;
  bool strict_;
};

extern template class Formula<double>;
extern template class Formula<Number>;

}  // namespace opconform::oracles
