#pragma once

#include "reports/console.hpp"

namespace opconform::reports {

/// GitHub drops a step's summary of more than 1 MiB; half is left for whatever else the step adds.
inline constexpr size_t most_markdown_bytes = size_t{512} << 10;

/// GitHub's Markdown, with the most urgent first. It says how much did not fit.
std::string markdown_report(const Report& report, const ConsoleContext& context);

}  // namespace opconform::reports
