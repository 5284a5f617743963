#pragma once

#include "reports/console.hpp"

namespace opconform::reports {

/// "mylib 2.1 (cpu)".
std::string backend_title(const BackendSummary& backend);

/// Ready to paste into a shell.
std::string replay_command(const Finding& finding, const Report& report,
                           const ConsoleContext& context);

/// One finding, for someone in a hurry.
std::string console_finding(const Finding& finding, const Report& report,
                            const ConsoleContext& context);

}  // namespace opconform::reports
