#pragma once

#include "framework/engine/backend.hpp"

namespace opconform::cli {

/// The argument that means the same as `argument` under --launcher, so that reports can repeat it.
std::string with_launcher(const std::string& argument, const std::string& launcher);

/// How to start `NAME_OR_PATH,key=value,...`. Throws InputError.
engine::Launch resolve_backend(const std::string& argument, bool under_debugger);

/// The argument with one more `key=value`.
std::string with_option(std::string argument, std::string_view key, std::string_view value);

}  // namespace opconform::cli
