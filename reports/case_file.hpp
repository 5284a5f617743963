#pragma once

#include <filesystem>

#include "framework/core/finding.hpp"

namespace opconform::reports {

struct CaseFile {
  Case call;
  History history;
};

/// As written: names and types are not yet checked against a spec. Throws InputError.
CaseFile read_case_file(const std::filesystem::path& path);

std::string case_file_text(const Case& call, const History& history = {});

}  // namespace opconform::reports
