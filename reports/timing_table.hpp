#pragma once

#include <string>
#include <vector>

#include "framework/core/timing.hpp"

namespace opconform::reports {

/// A line for each, with the slowest first.
std::string timing_table(std::vector<Timing> timings);

}  // namespace opconform::reports
