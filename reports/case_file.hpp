#pragma once

#include <filesystem>

#include "framework/core/case.hpp"

namespace opconform::reports {

/// As written: names and types are not yet checked against a spec. Throws InputError.
Case read_case_file(const std::filesystem::path& path);

void write_case_file(const std::filesystem::path& path, const Case& call);

}  // namespace opconform::reports
