// The worst-case error of a sum or dot product, over every order of adding.
#pragma once

#include <functional>

#include "oracles/output.hpp"
#include "oracles/plain_sums.hpp"

namespace opconform::oracles {

/// The rule in words, for `describe`.
inline constexpr std::string_view sum_verdict =
    "Within the worst case for any order of adding: n u / (1 - n u) times the sum of magnitudes, "
    "where n counts the non-zero terms and u is the unit roundoff (float32's for 16-bit floats). "
    "Exact where no partial sum can round. If some order overflows, infinity and NaN pass. "
    "Integers "
    "are exact, and unspecified if some order overflows.";

inline constexpr FloatFormat tf32_format{11, 0x1p-10, 0x1p-126, 0x1.ffcp127};

/// The format that a kernel is held to compute in: float32 for 16-bit floats, unless allowed.
const FloatFormat& working_format(DType dtype, const Allowances& allowances);

/// The relative error of `roundings` roundings in a row: n u / (1 - n u).
double accumulated_error(int64_t roundings, double unit_roundoff);

/// All that the bound needs to know of the terms of one sum.
template <class Real>
struct Terms {
  Real sum = 0;        ///< Of the finite terms, as is `magnitude`.
  Real magnitude = 0;  ///< The sum of absolute values.
  int64_t nonzero = 0;
  Real non_finite = 0;  ///< The sum of the other terms: 0, an infinity or NaN.
  Real flushable = 0;   ///< The part of `magnitude` that has a subnormal factor, if allowed to go.
  Real slack = 0;       ///< A further error that is allowed, for steps that are no part of the sum.
  bool may_overflow = false;  ///< Or give NaN, by way of what is allowed to happen to a factor.

  void add(Real term) {
    if (std::isfinite(term)) {
      sum += term;
      magnitude += std::abs(term);
      nonzero += term != 0 ? 1 : 0;
    } else {
      non_finite += term;
    }
  }
};

/// Those of one of `sums`; nothing if it is not plain.
inline std::optional<Terms<double>> plain_terms(const PlainSums& sums, int64_t index) {
  const auto i = static_cast<size_t>(index);
  if (!std::isfinite(sums.magnitude[i])) return std::nullopt;
  return Terms<double>{sums.sum[i], sums.magnitude[i], static_cast<int64_t>(sums.nonzero[i])};
}

/// Every finite value of a tensor is a multiple of `quantum`, and at most `largest`.
struct Granularity {
  explicit Granularity(const Tensor& tensor);

  Number quantum = infinity;
  Number largest = 0;
};

/// Turns the terms of each element of one output into what is acceptable for it.
class SumBound {
 public:
  /// For sums of elements of `terms`.
  SumBound(const Tensor& terms, const Allowances& allowances);
  /// For sums of products of an element of each.
  SumBound(const Tensor& left, const Tensor& right, const Allowances& allowances);

  /// For further terms, such as a bias, that are multiples of `quantum`; with 0, no sum is exact.
  void refine_quantum(Number quantum);

  /// Real is the type that `with_wider_type` gives for the dtype.
  template <class Real>
  void expect(Output& output, int64_t index, const Terms<Real>& terms) const;

  /// For the elements from `first` on. `careful(i)` gives the terms of a sum that is not plain.
  void expect(Output& output, int64_t first, const PlainSums& sums,
              const std::function<Terms<double>(int64_t)>& careful) const;

  /// How far a kernel's sum of the finite terms may be from theirs, before it is stored.
  template <class Real>
  Real error(const Terms<Real>& terms) const;

 private:
  template <class Real>
  Acceptable acceptable(const FloatFormat& format, const Terms<Real>& terms) const;
  template <class Real>
  Real rounding_error(Real magnitude, double nonzero) const;
  void set_quantum(Number quantum);

  const FloatFormat& working_;
  bool flushes_;
  bool products_ = false;
  double unit_roundoff_ = working_.unit_roundoff();
  /// What each term can lose. Where subnormals are flushed, so can each partial sum.
  double underflow_ = flushes_ ? 2 * working_.min_normal : products_ ? working_.min_subnormal() : 0;
  double factor_error_ = 0;  ///< Relative, from rounding the factors before multiplying.
  double exact_below_ = 0;   ///< Up to this magnitude, no partial sum is ever rounded.
};

}  // namespace opconform::oracles
