#pragma once

#include <filesystem>
#include <optional>

#include "framework/core/report.hpp"

namespace opconform::reports {

struct ConsoleContext {
  std::string program;                          ///< As the user started it.
  std::optional<std::filesystem::path> folder;  ///< Where the report was written.
  double seconds = 0;
};

/// Each backend's coverage, then the findings, known ones first, and last the verdict.
std::string console_report(const Report& report, const ConsoleContext& context);

}  // namespace opconform::reports
