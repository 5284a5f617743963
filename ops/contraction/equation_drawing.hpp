// Draws an Einsum: its subscripts are the case's axes, and each operand has some of them.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

void draw_einsum(Draw& draw);

}  // namespace opconform::ops
