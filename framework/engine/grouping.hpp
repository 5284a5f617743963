#pragma once

#include "framework/core/finding.hpp"
#include "framework/spec/catalog.hpp"

namespace opconform::engine {

/// Makes one finding of each cause and of each op under a known rule, across blocks and dtypes. It
/// keeps the smallest case in the dtype that the spec lists first. The result does not depend on
/// the order of `findings`.
std::vector<Finding> group_findings(const spec::Catalog& catalog, std::vector<Finding> findings);

/// Gives each finding an id from its backend, op, kind and region, and sorts them, new ones first.
void name_findings(std::vector<Finding>& findings);

}  // namespace opconform::engine
