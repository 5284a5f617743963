#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// Says what is acceptable for every output of a valid call of `attention`.
void expect_attention(const Call& call, Outputs outputs);

}  // namespace opconform::ops
