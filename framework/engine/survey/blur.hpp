#pragma once

#include "framework/engine/survey/consolidate.hpp"

namespace opconform::engine {

/// Where a fault hangs on a pattern of values, each specimen has the range of its own case alone.
/// Gives all such specimens of one kind the same loose condition on `values`.
void blur_values(const spec::OpSpec& spec, std::vector<Specimen>& specimens);

}  // namespace opconform::engine
