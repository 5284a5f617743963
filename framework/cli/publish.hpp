#pragma once

#include "framework/cli/command.hpp"
#include "framework/core/report.hpp"

namespace opconform::cli {

/// Prints the report, writes it into `folder` if there is one, and gives its verdict.
Exit publish(const Report& report, const Context& context,
             const std::optional<std::string>& folder);

}  // namespace opconform::cli
