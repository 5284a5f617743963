#pragma once

#include <string>
#include <vector>

#include "framework/core/timing.hpp"

namespace opconform::reports {

/// A line for each cell, with the slowest first.
std::string timing_table(const std::vector<Timing>& blocks);

}  // namespace opconform::reports
