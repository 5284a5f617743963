#pragma once

#include "ops/reduction/slices.hpp"

namespace opconform::ops {

struct Reduction {
  /// Says what is acceptable for each slice; slice i makes element i of the output.
  void (*expect)(const Call& call, const Slices& slices, Output& output);
  DataHints hints;  ///< Its `terms` are filled in for each case.
  /// Edits the data once it is drawn.
  void (*adjust)(Draw& draw, int64_t terms) = nullptr;
};

/// Completes the spec of an op with ONNX's `axes`, `keepdims` and `noop_with_empty_axes`.
OpSpec reduction(OpSpec spec, Reduction how);

/// For an integer result of a real function, which ONNX does not say how to round: any integer that
/// a number within `slack` of `exact` rounds to, up or down.
void expect_either_rounding(Output& output, int64_t index, Number exact, Number slack);

}  // namespace opconform::ops
