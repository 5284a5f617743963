// The folder that `--out` names. It may hold the user's own files too.
#pragma once

#include <filesystem>

#include "framework/core/report.hpp"

namespace opconform::reports {

/// Throws InputError if a report could not be written there, or would replace a file that is not
/// part of an earlier report.
void prepare_report_folder(const std::filesystem::path& folder);

/// What becomes of the case files that earlier reports put in the folder, and that nobody has
/// changed since.
enum class OldCases : uint8_t { remove, keep };

/// Writes each finding's case, report.json, junit.xml, summary.md and report.html into `folder`.
/// Returns the other case files that remain there. Throws InputError, and has then changed no file.
std::vector<std::filesystem::path> write_report(const Report& report,
                                                const std::filesystem::path& folder,
                                                OldCases old_cases = OldCases::remove);

}  // namespace opconform::reports
