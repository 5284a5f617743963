// Most of the shared styles of data make a long product, or a formula of many inputs, overflow or
// saturate, and then little is left to judge. These put moderate values in their place, some of the
// time. Each works on the input that was drawn last, unless it is given a `slot`, and leaves it be
// under `--where values`.
#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// With this probability, uniform values from `low` to `high`.
void tame(Draw& draw, double probability, double low, double high);

/// Usually makes all but a few of every `terms` factors 1, -1, or near one of those.
void tame_factors(Draw& draw, int64_t terms);

/// Often makes integers as large as they can be while `terms` of their squares still have a sum.
void tame_squares(Draw& draw, int64_t terms);

/// With this probability, values whose squares are subnormal in the type that kernels compute in.
void underflow_squares(Draw& draw, size_t slot, double probability);

}  // namespace opconform::ops
