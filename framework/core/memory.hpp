#pragma once

#include <unistd.h>

#include "framework/core/dtype.hpp"
#include "framework/core/shape.hpp"

namespace opconform {

/// The largest tensor that this machine can put through `jobs` workers at once.
inline int64_t elements_that_fit(DType dtype, int64_t jobs = 1) {
  // A case is held about this many times over: by the judge, on the wire and in the worker.
  constexpr int64_t copies = 10;
  const int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  // Never below what a default run draws, so that its cases are the same on every machine.
  return std::clamp(memory / copies / jobs / info(dtype).size, int64_t{1} << 26, max_elements);
}

/// Whether a tensor is within the limits. An empty one's other extents count too, since strides
/// and loops are made of them.
inline bool within_limits(DType dtype, Shape shape) {
  const bool fits =
      std::ssize(shape) <= max_rank && element_count(shape) <= elements_that_fit(dtype);
  std::erase(shape, 0);
  return fits && element_count(shape) <= max_elements;
}

}  // namespace opconform
