// Resize in the mode nearest, which only moves elements.
#pragma once

#include "ops/resize/grid.hpp"

namespace opconform::ops {

/// The output must not be empty.
void expect_nearest(const Call& call, const Grid& grid, Output& output);

/// How many coordinates lie exactly where nearest_mode decides, on the axes whose step from one
/// coordinate to the next float32 cannot hold, or cannot invert.
int64_t count_fragile_ties(const Call& call, const Grid& grid);

}  // namespace opconform::ops
