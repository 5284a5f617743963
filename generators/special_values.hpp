#pragma once

#include <span>

#include "framework/core/dtype.hpp"
#include "framework/core/random.hpp"

namespace opconform::generators {

/// A value at an edge of the dtype, of a narrower one, or at one of an op's own `thresholds`.
/// It may need rounding to the dtype.
Number special_value(Random& random, DType dtype, std::span<const double> thresholds = {});

/// A small round number, an ordinary one or a special one: for scalar parameters.
Number any_value(Random& random, DType dtype);

}  // namespace opconform::generators
