#pragma once

#include <filesystem>

#include "framework/core/report.hpp"

namespace opconform::reports {

/// Writes each finding's case, report.json, junit.xml, summary.md and report.html into `folder`.
/// Throws InputError.
void write_report(const Report& report, const std::filesystem::path& folder);

}  // namespace opconform::reports
