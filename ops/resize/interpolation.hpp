// Resize in the modes linear and cubic.
#pragma once

#include "ops/resize/grid.hpp"

namespace opconform::ops {

/// The output must not be empty.
void expect_interpolated(const Call& call, const Grid& grid, Output& output);

}  // namespace opconform::ops
