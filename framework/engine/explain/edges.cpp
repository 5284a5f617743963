#include "framework/engine/explain/edges.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"

namespace opconform::engine {
namespace {

/// `direction` is -1 for the low end and 1 for the high one.
std::string end_text(Number end, int direction, bool whole) {
  if (std::isinf(end)) return "";
  if (end == 0) return "0";
  if (whole && std::abs(end) <= 0x1p64L) return fmt::format("{:.0f}", end);
  // Conditions are read as doubles, so an end at their limits moves outward to what one can spell.
  const bool away_from_zero = (direction > 0) == (end > 0);
  if (std::abs(end) > 1.797e308L) return away_from_zero ? "" : end > 0 ? "1.797e308" : "-1.797e308";
  if (std::abs(end) < 3e-308L) return !away_from_zero ? "0" : end > 0 ? "3e-308" : "-3e-308";
  std::string nearest = fmt::format("{:.4g}", end);
  if (direction * (*parse_number(nearest) - end) >= 0) return nearest;
  const Number last_digit = std::pow(10.0L, std::floor(std::log10(std::abs(end))) - 3);
  return fmt::format("{:.4g}", *parse_number(nearest) + direction * last_digit);
}

}  // namespace

Number lower_edge(Number outside, Number inside, bool whole) {
  if (outside < 0 && inside >= 0) return 0;
  if (inside != 0) {
    const Number exponent = std::log2(std::abs(inside));
    const Number power =
        inside > 0 ? std::exp2(std::floor(exponent)) : -std::exp2(std::ceil(exponent));
    if (outside < power && power <= inside) return whole && outside == 0 ? 1 : power;
  }
  return whole && std::isfinite(outside) ? outside + 1 : inside;
}

std::string range_text(Range range, bool whole) {
  const std::string low = end_text(range.low, -1, whole);
  const std::string high = end_text(range.high, 1, whole);
  return low == high && !low.empty() ? low : low + ".." + high;
}

}  // namespace opconform::engine
