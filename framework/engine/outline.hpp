// The region of a finding: what its smallest case cannot do without.
#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// Whether a variation of the case fails in the same way; nothing if that cannot be tried.
using Probe = std::function<std::optional<bool>(const Case&)>;

/// Sets `region` and `indifferent`. Settings are tried one at a time, each at every value. Sizes,
/// layouts and values are read off the case, since the shrinker has tried to do without them.
void outline(Finding& finding, const Cell& cell, bool needs_its_values, const Probe& probe);

}  // namespace opconform::engine
