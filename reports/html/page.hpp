#pragma once

#include "reports/console.hpp"

namespace opconform::reports {

/// One page that loads nothing else. Its scripts build the views from data that it holds as JSON.
std::string html_report(const Report& report, const ConsoleContext& context);

}  // namespace opconform::reports
