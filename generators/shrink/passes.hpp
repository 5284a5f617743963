// Edits of recorded choices. A pass only proposes: the shrinker drops what is not smaller.
#pragma once

#include <span>

#include "generators/chooser.hpp"

namespace opconform::generators {

/// Returns edited copies of the choices, the boldest first.
using Pass = std::vector<Choices> (*)(const Choices&);

/// The choices, with one of them at another value.
Choices with_choice(Choices choices, size_t place, Number value);

/// The pass that leaves out each axis in turn.
std::vector<Choices> delete_axes(const Choices& choices);

/// Few candidates each; these do most of the work.
std::span<const Pass> quick_passes();

/// Many candidates each, to get out of a local minimum.
std::span<const Pass> thorough_passes();

}  // namespace opconform::generators
