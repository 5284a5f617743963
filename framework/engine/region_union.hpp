// Several regions, said briefly.
#pragma once

#include "framework/core/condition.hpp"

namespace opconform::engine {

/// Drops each region that another includes, and joins those that differ in one list of values only.
/// The union stays the same, and the first region can only grow. `dtypes` are all that the op has.
void simplify_union(std::vector<Conditions>& regions, const DTypes& dtypes);

/// A condition on `values` with far more room: all normal values, or all large ones.
Condition loosened(const Condition& values);

/// A region that includes both, and speaks only of the features that both do.
Conditions common_ground(const Conditions& left, const Conditions& right);

/// Each of `some` once, in the order that they have in `all`.
DTypes in_order_of(DTypes all, const DTypes& some);

}  // namespace opconform::engine
