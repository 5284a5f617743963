#pragma once

#include <filesystem>

#include "framework/core/report.hpp"

namespace opconform::reports {

/// Reads a report.json, or the one in a folder. Its cases are as written: `spec::normalize` gives
/// their inputs roles again. Keys that a later release may add are passed over. Throws InputError.
Report read_report(const std::filesystem::path& path);

}  // namespace opconform::reports
