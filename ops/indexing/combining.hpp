// What is acceptable where a scatter's updates meet the data, in an order that nothing fixes.
#pragma once

#include "ops/indexing/addressing.hpp"

namespace opconform::ops {

/// In the order of the attribute's choices.
enum class Reduction : uint8_t { none, add, mul, max, min };

/// Input 2 is scattered to `places` of input 0.
void expect_scattered(const Call& call, Output& output, const Places& places, Reduction reduction);

}  // namespace opconform::ops
