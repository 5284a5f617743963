// What an oracle says of one floating-point element.
#pragma once

#include "framework/core/dtype.hpp"

namespace opconform::oracles {

struct Acceptable {
  double ideal = 0;     ///< The true result, as nearly as a double holds it.
  double residual = 0;  ///< The true result less `ideal`.
  /// The least and greatest values that pass, on the output's grid; NaN if no number does.
  double low = 0;
  double high = 0;
  double radius = 0;       ///< The error allowed; 0 where the result is fixed.
  bool by_policy = false;  ///< The limit is our choice, not arithmetic's or a standard's.
  bool nan = false;
  bool infinities = false;
  bool signed_zero = false;  ///< A zero must have the sign of `ideal`.

  /// The reference is itself rounded, with at least 11 bits more than the output has.
  static constexpr double own_ulps = 0x1p-8;

  /// The standard is silent.
  static Acceptable anything() {
    return {.low = -infinity, .high = infinity, .radius = infinity, .nan = true};
  }

  /// This value, with its sign if zero; any NaN for a NaN.
  static Acceptable exactly(double value) {
    return {
        .ideal = value, .low = value, .high = value, .nan = std::isnan(value), .signed_zero = true};
  }

  template <class Real>
  static Acceptable rounded(const FloatFormat& format, Real exact) {
    return exactly(format.nearest(exact));
  }

  /// Within `limit` times the grid's spacing at `exact`. Infinity counts as the value after the
  /// largest.
  template <class Real>
  static Acceptable within_ulps(const FloatFormat& format, Real exact, double limit) {
    if (!std::isfinite(exact)) return exactly(static_cast<double>(exact));
    const Real spacing = format.ulp(exact);
    const Real radius = spacing * (limit + own_ulps);
    Acceptable result = around(exact, format.up(exact - radius), format.down(exact + radius));
    const Real overflow = format.max + spacing / 2;
    if (exact + radius >= overflow) result.high = infinity;
    if (exact - radius <= -overflow) result.low = -infinity;
    result.radius = static_cast<double>(radius);
    result.by_policy = true;
    return result;
  }

  /// From `low` to `high`, each rounded outward to the grid.
  template <class Real>
  static Acceptable between(const FloatFormat& format, Real ideal, Real low, Real high) {
    Acceptable result = around(ideal, format.down(low), format.up(high));
    // Well past the largest value, no rounding to nearest can come back to it.
    if (low > 2 * Real{format.max}) result.low = infinity;
    if (high < -2 * Real{format.max}) result.high = -infinity;
    result.radius = std::max(result.ideal - result.low, result.high - result.ideal);
    return result;
  }

  bool admits(double got) const {
    if (low <= got && got <= high) {
      return got != 0 || !signed_zero || std::signbit(got) == std::signbit(ideal);
    }
    return (nan && std::isnan(got)) || (infinities && std::isinf(got));
  }

  bool unspecified() const { return nan && low == -infinity && high == infinity; }

 private:
  template <class Real>
  static Acceptable around(Real exact, double low, double high) {
    const auto ideal = static_cast<double>(exact);
    const double residual = std::isfinite(ideal) ? static_cast<double>(exact - ideal) : 0;
    return {.ideal = ideal, .residual = residual, .low = low, .high = high};
  }
};

/// Within `limit` ULP of `exact`, or correctly rounded if that is 0. Most results can be passed
/// against this without working out the ends of an `Acceptable`.
template <class Real>
struct Near {
  Real exact;
  double limit = 0;
  bool nan = false;  ///< NaN passes too.

  Acceptable acceptable(const FloatFormat& format) const {
    Acceptable result = limit == 0 ? Acceptable::rounded(format, exact)
                                   : Acceptable::within_ulps(format, exact, limit);
    result.nan = result.nan || nan;
    return result;
  }
};

/// Calls `work.template operator()<Real>()` with a type that has bits to spare for `dtype`.
template <class Work>
void with_wider_type(DType dtype, Work work) {
  if (info(dtype).size == 8) {
    work.template operator()<Number>();
  } else {
    work.template operator()<double>();
  }
}

}  // namespace opconform::oracles
