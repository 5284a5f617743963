// Data movement by whole axes: pads, slices, transposes, tiles, gathers.
#pragma once

#include "oracles/output.hpp"

namespace opconform::oracles {

/// For each output position along one axis, the input position that it copies.
class AxisMap {
 public:
  static constexpr int64_t fill = -1;
  static constexpr int64_t unspecified = -2;

  /// A stretch of positions that count upward from `source`, or that all are `fill` or
  /// `unspecified`.
  struct Run {
    int64_t source;
    int64_t length;
  };

  void append(int64_t source, int64_t length = 1);
  const std::vector<Run>& runs() const { return runs_; }

 private:
  std::vector<Run> runs_;
};

/// `fill` is a scalar of the dtype of `input`.
void expect_mapped(Output& output, const Tensor& input, const std::vector<AxisMap>& maps,
                   const Tensor& fill);

/// The output is, in row-major order, a view of `input` that begins at the element `start`.
/// Strides may be zero or negative.
void expect_view(Output& output, const Tensor& input, Shape shape, Shape strides,
                 int64_t start = 0);

/// The output has the given positions along the middle axis of `input`, which is seen as
/// [outer, extent, inner].
void expect_taken(Output& output, const Tensor& input, int64_t extent, int64_t inner,
                  std::span<const int64_t> positions);

}  // namespace opconform::oracles
