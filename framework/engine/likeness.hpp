// Findings of several ops that look like one fault in code which those ops share.
#pragma once

#include "framework/core/finding.hpp"
#include "framework/spec/catalog.hpp"

namespace opconform::engine {

/// Sets `like` in new findings that have their ids and their order.
void link_alike(const spec::Catalog& catalog, std::vector<Finding>& findings);

}  // namespace opconform::engine
