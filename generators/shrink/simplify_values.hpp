#pragma once

#include <functional>

#include "framework/core/case.hpp"

namespace opconform::generators {

/// Turns as much of the data as it can to 0 or 1, and the rest to rounder numbers, for as long as
/// the case `still_fails`. Returns whether anything changed.
bool simplify_values(Case& call, const std::function<bool(const Case&)>& still_fails);

}  // namespace opconform::generators
