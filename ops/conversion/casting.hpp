// What a cast makes of each element.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// Of input 0 to the output's dtype, under the attributes `saturate` and `round_mode`.
void expect_cast(const Call& call, Output& output);

}  // namespace opconform::ops
