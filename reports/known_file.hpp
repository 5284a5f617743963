#pragma once

#include <filesystem>

#include "framework/core/finding.hpp"

namespace opconform::reports {

/// Throws InputError.
std::vector<KnownRule> read_known_file(const std::filesystem::path& path);

}  // namespace opconform::reports
