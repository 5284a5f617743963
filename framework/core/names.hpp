#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opconform {

/// Names match ignoring case and underscores.
bool same_name(std::string_view left, std::string_view right);

/// As `same_name`, with shell wildcards in `pattern`.
bool matches_glob(std::string_view pattern, std::string_view name);

/// The parts between separators, without surrounding spaces.
std::vector<std::string> split(std::string_view text, char separator);

/// Throws InputError: there is no `what` called `given`, and which of `known` comes nearest.
[[noreturn]] void reject_name(std::string_view what, std::string_view given,
                              const std::vector<std::string>& known);

}  // namespace opconform
