// What quantizing and dequantizing share: input 1 is a scale and input 2 a zero point, with one
// element for the whole of input 0, for each place along an axis, or for each block along it.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// The dtypes that hold quantized values.
DTypes quantized_dtypes();

/// Completes a spec with `axis`, `block_size`, the rules C1 to C3 on shapes, and features.
void add_granularity(OpSpec& spec);

/// Whether some zero point is not 0.
bool has_offset(const Call& call);

/// Requires the rules C1 to C3.
Standing check_granularity(const Call& call);

/// Sets `axis` and `block_size`, and returns the scale's shape.
Shape draw_granularity(Draw& draw, const Shape& shape);

/// `fitting` is a scale that suits the usual data. The first element is the choice named `key`.
Tensor draw_scale(Draw& draw, const char* key, DType dtype, const Shape& shape, double fitting);
Tensor draw_zero_point(Draw& draw, const char* key, DType dtype, const Shape& shape);

/// Consecutive elements of input 0 that share their scale and zero point.
struct ScaledRun {
  int64_t begin;
  int64_t end;
  double scale;
  double zero_point;
};

/// Cuts input 0 into runs.
class ScaledRuns {
 public:
  explicit ScaledRuns(const Call& call);

  void for_each(auto visit) const {
    int64_t begin = 0;
    for (int64_t outer = 0; outer < outer_; ++outer) {
      const int64_t first_block = is_blocked_ ? outer * blocks_ : 0;
      for (int64_t block = 0; block < blocks_; ++block) {
        const int64_t steps = std::min(block_size_, extent_ - block * block_size_);
        const int64_t place = (first_block + block) * lanes_;
        // With one lane, the steps of a block follow each other and make one run.
        const int64_t length = lanes_ == 1 ? steps * length_ : length_;
        for (int64_t step = 0; step < (lanes_ == 1 ? 1 : steps); ++step) {
          for (int64_t lane = place; lane < place + lanes_; ++lane, begin += length) {
            visit(ScaledRun{begin, begin + length, scales_.real(lane),
                            zero_points_ != nullptr ? zero_points_->real(lane) : 0});
          }
        }
      }
    }
  }

 private:
  const Tensor& scales_;
  const Tensor* zero_points_;
  int64_t outer_ = 0;  ///< Places along the axes before `axis`.
  int64_t extent_ = 1;
  int64_t block_size_ = 1;
  int64_t blocks_ = 1;
  int64_t lanes_ = 1;   ///< The scales in one step along the axis.
  int64_t length_ = 1;  ///< The elements that each of them serves in that step.
  bool is_blocked_ = false;
};

}  // namespace opconform::ops
