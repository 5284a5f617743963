#include "framework/core/error_profile.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace opconform {

void ErrorProfile::count(const Accuracy& of_case, int64_t elements) {
  if (of_case.judged_elements == 0) return;
  if (of_case.worst_ulps == 0) {
    ++cases_by_ulps[0];
    return;
  }
  const double bin = std::ceil(std::log2(of_case.worst_ulps)) + 2;
  ++cases_by_ulps[static_cast<size_t>(std::clamp<double>(bin, 1, error_bins - 1))];
  const auto bits = static_cast<size_t>(std::bit_width(static_cast<uint64_t>(elements) | 1));
  const size_t size = std::min((bits - 1) / 2, size_bins - 1);
  worst_ulps_by_size[size] = std::max(worst_ulps_by_size[size], of_case.worst_ulps);
  worst_share_by_size[size] = std::max(worst_share_by_size[size], of_case.worst_share);
}

bool ErrorProfile::has_errors() const { return std::ranges::max(worst_ulps_by_size) > 0; }

ErrorProfile& ErrorProfile::operator+=(const ErrorProfile& other) {
  for (size_t i = 0; i < error_bins; ++i) cases_by_ulps[i] += other.cases_by_ulps[i];
  for (size_t i = 0; i < size_bins; ++i) {
    worst_ulps_by_size[i] = std::max(worst_ulps_by_size[i], other.worst_ulps_by_size[i]);
    worst_share_by_size[i] = std::max(worst_share_by_size[i], other.worst_share_by_size[i]);
  }
  return *this;
}

}  // namespace opconform
