// How the error of a cell's cases is spread, for plots.
#pragma once

#include <array>
#include <cstddef>

#include "framework/core/accuracy.hpp"

namespace opconform {

/// Each case counts once, by its worst element.
struct ErrorProfile {
  static constexpr size_t error_bins = 16;
  static constexpr size_t size_bins = 12;

  /// Bin 0 holds exact cases, bin `i` errors up to 2^(i-2) ULP, and the last all that are larger.
  std::array<int64_t, error_bins> cases_by_ulps{};
  /// Bin `i` holds cases of fewer than 4^(i+1) elements, and the last all that are larger.
  std::array<double, size_bins> worst_ulps_by_size{};
  std::array<double, size_bins> worst_share_by_size{};

  void count(const Accuracy& of_case, int64_t elements);
  /// Whether any case had an error at all, so that there is something to plot.
  bool has_errors() const;
  ErrorProfile& operator+=(const ErrorProfile& other);
};

}  // namespace opconform
