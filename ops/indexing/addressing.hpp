// The three ways in which input 1 addresses input 0. A gather reads those places, and a scatter
// writes them.
#pragma once

#include "ops/indexing/indices.hpp"

namespace opconform::ops {

/// Runs of the data's elements, in the order of the tensor that is gathered or scattered.
struct Places {
  Shape shape;  ///< Of that tensor.
  Integers starts;
  int64_t run = 1;
};

/// One way of addressing. Its rules are C1 to C4.
struct Addressing {
  std::vector<spec::Rule> rules;
  /// Adds the data and the indices. Returns the shape of what they address.
  Shape (*draw)(Draw&, bool mostly_distinct);
  void (*repair)(Case&);
  /// Requires the rules.
  Places (*places)(const Call&);
};

/// Each index picks a slice across `axis`. Its `starts` are only the positions along it.
Addressing by_slices();
/// Each index picks one element along `axis`, and has its own place along the other axes.
Addressing by_elements();
/// The last axis of the indices holds coordinates. With `batched`, the op has `batch_dims`.
Addressing by_tuples(bool batched);

}  // namespace opconform::ops
