#pragma once

#include "framework/core/layout.hpp"
#include "generators/chooser.hpp"

namespace opconform::generators {

/// The layouts that a backend can be given, besides the contiguous one.
struct LayoutSupport {
  bool misaligned = true;
  bool strided = false;
};

/// For the input at place `slot`.
Layout draw_layout(Chooser& chooser, const Shape& shape, int slot, LayoutSupport support);

}  // namespace opconform::generators
