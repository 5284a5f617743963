// Draws the input's shape and the windows on it: those that networks use, and every odd one.
#pragma once

#include "ops/window/geometry.hpp"

namespace opconform::ops {

/// A count of channels: few, or around the size of a block.
int64_t sample_channels(Random& random);

/// [batch, channels, ...], as often in the proportions of a real image as in any others.
Shape draw_image_shape(Draw& draw, int least_rank = 3);

/// How many multiplications a case on this input should take at most, to keep the oracle fast.
int64_t work_budget(Draw& draw, const Shape& input);

/// Sets the attributes of `declare_window`, and a pool's ceil_mode. Each input element is to meet
/// about `most_taps` taps at most. Returns the kernel's shape.
Shape draw_window(Draw& draw, Sliding sliding, const Shape& input, int64_t most_taps);

}  // namespace opconform::ops
