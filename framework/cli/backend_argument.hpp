#pragma once

#include "framework/engine/backend.hpp"

namespace opconform::cli {

/// How to start `NAME_OR_PATH,key=value,...`. Throws InputError.
engine::Launch resolve_backend(const std::string& argument, bool under_debugger);

}  // namespace opconform::cli
