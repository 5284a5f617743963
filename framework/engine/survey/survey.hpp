// A close look at an op that has a new failure: where there is one fault, there are rarer ones
// beside it, and corners of its region that the next seed would meet.
#pragma once

#include "framework/engine/cutoff.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// Judges rounds of calls until they show nothing new, and gives one finding for each cause,
/// with no failures counted. `cases` is the run's. The result does not depend on the seed, nor on
/// which of the op's cells this is.
std::vector<Finding> survey(const Cell& cell, int64_t cases, const Cutoff& cutoff);

}  // namespace opconform::engine
