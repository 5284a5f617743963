#pragma once

#include "framework/cli/command_line.hpp"

namespace opconform::cli {

/// `run_command_line` for a program with a user's specs, which lies anywhere. `opconform` is the
/// program of the installation that it was built with.
int run_with_own_specs(int argc, char** argv, const char* opconform,
                       spec::Catalog (*make_catalog)()) noexcept;

}  // namespace opconform::cli
