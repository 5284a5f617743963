#pragma once

#include "framework/spec/catalog.hpp"

namespace opconform::cli {

/// The whole of a program's main(), over the ops that `make_catalog` gives. Returns the exit code.
int run_command_line(int argc, char** argv, spec::Catalog (*make_catalog)()) noexcept;

}  // namespace opconform::cli
