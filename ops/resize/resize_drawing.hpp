// Draws calls of Resize: those that networks make, and every odd one.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

void draw_resize(Draw& draw);

}  // namespace opconform::ops
