#pragma once

#include "framework/core/report.hpp"

namespace opconform::reports {

/// The new findings again in brief, where there are too many to take in from their details. Those
/// of several ops that fail alike, as ops that share code do, share an entry.
std::string index_of_findings(const Report& report);

}  // namespace opconform::reports
