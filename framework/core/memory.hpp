#pragma once

#include "framework/core/dtype.hpp"
#include "framework/core/shape.hpp"

namespace opconform {

/// In bytes: the machine's memory, or less under a control group or `ulimit`.
int64_t usable_memory();
/// Lowers it further.
void limit_usable_memory(int64_t bytes);

/// The largest tensor that this process can put through `jobs` workers at once.
int64_t elements_that_fit(DType dtype, int64_t jobs = 1);

/// Likewise, but never below what a default run draws, so that its cases are the same on every
/// machine.
int64_t most_elements_to_draw(DType dtype, int64_t jobs);

/// Whether a tensor is within the limits. An empty one's other extents count too, since strides
/// and loops are made of them.
bool within_limits(DType dtype, Shape shape);

}  // namespace opconform
