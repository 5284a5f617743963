#pragma once

#include "framework/spec/catalog.hpp"

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error \
    "opconform and op specs need IEEE 754 arithmetic: give -ffast-math to your kernels' targets alone"
#endif

namespace opconform::cli {

/// The whole of a program's main(), over the ops that `make_catalog` gives. Returns the exit code.
int run_command_line(int argc, char** argv, spec::Catalog (*make_catalog)()) noexcept;

}  // namespace opconform::cli
