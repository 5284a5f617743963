// What quantizing and dequantizing share: input 1 is a scale and input 2 a zero point, with one
// element for the whole of input 0, for each place along an axis, or for each block along it.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// The dtypes that hold quantized values.
DTypes quantized_dtypes();

/// Completes a spec with `axis`, `block_size`, the rules C1 to C3 on shapes, and features.
void add_granularity(OpSpec& spec);

/// Requires the rules C1 to C3.
Standing check_granularity(const Call& call);

/// Sets `axis` and `block_size`, and returns the scale's shape.
Shape draw_granularity(Draw& draw, const Shape& shape);

/// `fitting` is a scale that suits the usual data. The first element is the choice named `key`.
Tensor draw_scale(Draw& draw, const char* key, DType dtype, const Shape& shape, double fitting);
Tensor draw_zero_point(Draw& draw, const char* key, DType dtype, const Shape& shape);

/// Input 0 as runs of consecutive elements that share their scale and zero point.
class ScaledRuns {
 public:
  explicit ScaledRuns(const Call& call);

  int64_t count() const { return count_; }
  int64_t length() const { return length_; }
  /// The element of the scale that serves a run.
  int64_t scale_index(int64_t run) const {
    const int64_t row = run / inner_;
    const int64_t block = row % extent_ / block_size_;
    return is_blocked_ ? (row / extent_ * blocks_ + block) * inner_ + run % inner_ : block;
  }

 private:
  int64_t count_ = 0;
  int64_t length_ = 1;
  int64_t extent_ = 1;
  int64_t inner_ = 1;  ///< The runs in one step along the axis.
  int64_t block_size_ = 1;
  int64_t blocks_ = 1;
  bool is_blocked_ = false;
};

}  // namespace opconform::ops
