// References for ops that fuse several elementwise steps, and inherit their bounds.
#pragma once

#include <tuple>

#include "ops/elementwise/pointwise.hpp"
#include "oracles/formula.hpp"

namespace opconform::ops {

/// States `formula(math, a, b, ...)` for each element of a float output. It is a generic lambda
/// over an `oracles::Formula` and one interval for each of the first `count` inputs, which
/// broadcast.
template <size_t count>
void expect_fused(const Call& call, Output& output, auto formula) {
  oracles::with_wider_type(output.dtype(), [&]<class Real>() {
    const oracles::Formula<Real> math(output.dtype(), call.allowances());
    std::vector<Walk> walks;
    for (size_t slot = 0; slot < count; ++slot)
      walks.push_back(walk_of(call, slot, output.shape()));
    std::array<oracles::Interval<Real>, count> operands;
    const auto steps = [&](const auto&... values) { return formula(math, values...); };
    for (int64_t i = 0; i < output.size(); ++i) {
      for (size_t slot = 0; slot < count; ++slot) {
        operands[slot] = math.read(call.input(slot), walks[slot].offset());
        walks[slot].advance();
      }
      math.expect(output, i, std::apply(steps, operands));
    }
  });
}

}  // namespace opconform::ops
