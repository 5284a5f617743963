// Edits of recorded choices. A pass only proposes: the shrinker drops what is not smaller.
#pragma once

#include <span>

#include "generators/chooser.hpp"

namespace opconform::generators {

/// Returns edited copies of the choices, the boldest first.
using Pass = std::vector<Choices> (*)(const Choices&);

/// Few candidates each; these do most of the work.
std::span<const Pass> quick_passes();

/// Many candidates each, to get out of a local minimum.
std::span<const Pass> thorough_passes();

}  // namespace opconform::generators
