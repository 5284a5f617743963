// Data movement in which each axis is rearranged on its own: pads, slices, flips, tiles.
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

}  // namespace opconform::oracles
