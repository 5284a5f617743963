// Which slices of a tensor are equal, and in which order they come.
#pragma once

#include "ops/movement/moving.hpp"

namespace opconform::ops {

/// An unsigned number in the order of the values: one for both zeros, and the largest for any NaN.
uint64_t order_key(const Tensor& x, int64_t lane);

/// Sets of equal slices.
struct Groups {
  Integers firsts;
  Integers counts;
  Integers of_slice;
};

/// The `extent` slices of a tensor that is seen as [outer, extent, inner].
class ComparedSlices {
 public:
  ComparedSlices(const Tensor& x, const Around& around);

  bool hold_nan() const { return hold_nan_; }

  /// In the order of their first slices.
  Groups group(bool nans_are_equal) const;
  /// By the first part that differs. Groups that only hold distinct NaNs go as in `preferred`, a
  /// list of first slices.
  Groups sorted(const Groups& groups, bool nan_first, const Integers& preferred) const;

 private:
  std::span<const uint64_t> keys_of(int64_t slice) const {
    return std::span(keys_).subspan(static_cast<size_t>(slice) * width_, width_);
  }

  int64_t count_;
  size_t width_;
  std::vector<uint64_t> keys_;
  bool hold_nan_;
};

}  // namespace opconform::ops
