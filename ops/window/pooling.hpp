// What each kind of pool makes of the elements in its windows.
#pragma once

#include "ops/window/geometry.hpp"

namespace opconform::ops {

/// Each speaks of every element of the outputs, which must not be empty.
void expect_averages(const Call& call, const Window& window, Outputs outputs);
/// And their indices, if there is a second output.
void expect_window_maxima(const Call& call, const Window& window, Outputs outputs);
void expect_window_norms(const Call& call, const Window& window, Outputs outputs);

/// `OpSpec::propagate` for any pool.
Marks propagate_windows(const Call& call, const Window& window, const Marks& input);

}  // namespace opconform::ops
