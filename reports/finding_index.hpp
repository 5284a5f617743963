#pragma once

#include "framework/core/report.hpp"

namespace opconform::reports {

/// New findings of several ops that fail alike, as ops that share code do.
struct FindingGroup {
  const Finding* first;
  std::vector<const Finding*> others;
};

/// Of all the new findings, in the order of their kinds, so that wrong results come first.
std::vector<FindingGroup> groups_of_new_findings(const Report& report);

/// Those groups in brief, where there are too many findings to take in from their details.
std::string index_of_findings(const Report& report);

}  // namespace opconform::reports
