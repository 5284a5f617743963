// What the specs of convolutions and pools have in common.
#pragma once

#include "ops/window/geometry.hpp"

namespace opconform::ops {

/// Declares the attributes, rules and features that windows have in common.
void declare_window(OpSpec& spec, Sliding sliding, const std::function<Window(const Call&)>& read);

/// The input has a batch axis, a channel axis and at least one more.
spec::Rule spatial_rule();

}  // namespace opconform::ops
