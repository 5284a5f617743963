// Where a region's edge is put, and how it is written.
#pragma once

#include <string>

#include "framework/core/condition.hpp"

namespace opconform::engine {

/// The roundest number above `outside` that is no greater than `inside`.
Number lower_edge(Number outside, Number inside, bool whole);

/// As a condition spells it. Unless they are `whole`, its ends move outward to four digits.
std::string range_text(Range range, bool whole);

}  // namespace opconform::engine
