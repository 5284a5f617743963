// The word `tie` in a condition on `values`.
#pragma once

#include <cmath>
#include <string_view>

#include "framework/core/float_format.hpp"

namespace opconform {

inline constexpr std::string_view tie_word = "tie";

/// Whether a rounding could find `x` halfway between two results, if need be after a first rounding
/// to float32: it lies halfway between two integers, or next to a number of 12 significant bits,
/// which is one more than float16 has.
inline bool is_tie(Number x) {
  if (!std::isfinite(x) || x == 0) return false;
  const Number digits = std::scalbn(x, 11 - std::ilogb(x));
  return std::abs(x - std::trunc(x)) == 0.5 || std::abs(digits - std::round(digits)) <= 0x1p-12L;
}

}  // namespace opconform
