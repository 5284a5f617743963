#pragma once

#include <filesystem>

#include "framework/core/report.hpp"

namespace opconform::reports {

/// Throws InputError.
std::vector<KnownRule> read_known_file(const std::filesystem::path& path);

/// The text of a known file, with rules at the end of its list. Every byte that was there stays.
std::string with_rules_added(std::string text, const std::vector<KnownRule>& rules);

/// Does that to a file, or makes one. Throws InputError, and then has changed nothing.
void add_known_rules(const std::filesystem::path& path, const std::vector<KnownRule>& rules);

/// The table of op and dtype pairs that a run must judge. Throws InputError.
std::vector<Requirement> read_required_file(const std::filesystem::path& path);

}  // namespace opconform::reports
