#pragma once

#include "reports/console.hpp"

namespace opconform::reports {

/// A suite for each backend, with a test for each op and dtype, and one for each unmet gate.
std::string junit_report(const Report& report, const ConsoleContext& context);

}  // namespace opconform::reports
