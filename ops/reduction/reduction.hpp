#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

struct Reduction {
  /// Says what is acceptable for each slice; slice i makes element i of the output.
  void (*expect)(const Call& call, const oracles::Slices& slices, Output& output);
  bool sums = false;
};

/// Completes the spec of an op with ONNX's `axes`, `keepdims` and `noop_with_empty_axes`.
OpSpec reduction(OpSpec spec, Reduction how);

/// Calls `visit(slice, offsets)` for each slice; `offsets(f)` calls `f` with each element's index.
template <class Visit>
void for_each_slice(const oracles::Slices& slices, Visit visit) {
  Walk start = slices.starts();
  Walk within = slices.within();
  const int64_t count = slices.count();
  const int64_t length = slices.length();
  for (int64_t slice = 0; slice < count; ++slice, start.advance()) {
    visit(slice, [&](auto each) {
      for (int64_t i = 0; i < length; ++i, within.advance()) each(start.offset() + within.offset());
    });
  }
}

/// The OR of the marks in each slice.
Marks marks_of_slices(const oracles::Slices& slices, const Marks& marks);

}  // namespace opconform::ops
