#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace opconform {

/// Holds every value of every real dtype exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64, "opconform needs a 64-bit significand");

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// A binary floating-point grid, and rounding to it in one step. `Real` is double or Number.
struct FloatFormat {
  int precision;   ///< Significand bits, the hidden one included.
  double epsilon;  ///< The spacing at 1.
  double min_normal;
  double max;

  constexpr double unit_roundoff() const { return epsilon / 2; }
  constexpr double min_subnormal() const { return min_normal * epsilon; }
  bool is_subnormal(double x) const { return x != 0 && std::abs(x) < min_normal; }

  /// The spacing of the grid at `x`; past the largest value, the spacing there.
  template <class Real>
  Real ulp(Real x) const {
    constexpr uint64_t exponent_bits = uint64_t{0x7FF} << 52;
    double magnitude = std::abs(static_cast<double>(x));
    magnitude = magnitude < min_normal ? min_normal : magnitude;
    magnitude = max < magnitude ? max : magnitude;
    auto binade = std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) & exponent_bits);
    if constexpr (sizeof(Real) > sizeof(double)) {
      // Narrowing may have carried x up into the next binade.
      if (binade > min_normal && binade > std::abs(x)) binade /= 2;
    }
    return static_cast<Real>(binade) * epsilon;
  }

  /// Ties go to even, and overflow to infinity.
  template <class Real>
  double nearest(Real x) const {
    if (precision == 53) return static_cast<double>(x);
    if (precision == 24) return static_cast<float>(x);
    return nearest_short(x);
  }

  /// The same for a format of under 24 bits, with no branch.
  template <class Real>
  double nearest_short(Real x) const {
    const auto rounded = static_cast<double>(snap(x, ulp(x)));
    return std::copysign(std::abs(rounded) > max ? infinity : rounded, static_cast<double>(x));
  }

  /// The greatest value that is at most `x`. Real must be wider than the format.
  template <class Real>
  double down(Real x) const {
    if (x > max) return x == infinity ? infinity : max;
    return x < -max ? -infinity : down_in_range(x);
  }

  /// The same where `x` is not past the largest value. A branch would be mispredicted half the
  /// time.
  template <class Real>
  double down_in_range(Real x) const {
    const Real step = ulp(x);
    const Real rounded = snap(x, step);
    const uint64_t past = rounded > x ? ~uint64_t{0} : 0;
    return static_cast<double>(
        rounded - std::bit_cast<double>(std::bit_cast<uint64_t>(static_cast<double>(step)) & past));
  }

  /// The least value that is at least `x`. Real must be wider than the format.
  template <class Real>
  double up(Real x) const {
    return 0.0 - down(-x);
  }

 private:
  /// Adding a number whose own spacing is `step` makes the hardware round to a multiple of it.
  template <class Real>
  static Real snap(Real x, Real step) {
    const Real shift = step * (Real{1.5} / std::numeric_limits<Real>::epsilon());
    return (x + shift) - shift;
  }
};

inline constexpr FloatFormat float64_format{53, 0x1p-52, 0x1p-1022, 0x1.fffffffffffffp1023};
inline constexpr FloatFormat float32_format{24, 0x1p-23, 0x1p-126, 0x1.fffffep127};
inline constexpr FloatFormat float16_format{11, 0x1p-10, 0x1p-14, 65504};
inline constexpr FloatFormat bfloat16_format{8, 0x1p-7, 0x1p-126, 0x1.fep127};

}  // namespace opconform
