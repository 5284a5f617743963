// What a failure itself says of its cause: the words of a refusal, or the allowances that it needs.
#pragma once

#include "framework/core/allowances.hpp"
#include "framework/core/failure.hpp"

namespace opconform::engine {

/// A glob for the last words of a refusal, less the numbers, shapes, types and paths that it
/// quotes. Empty for any other failure, and for a message too short to tell one from another.
std::string wording_of(const Failure& failure);

/// `text` is a list as `--allow` takes it, or empty. The ops that it names are ignored.
Allowances parse_allowances(std::string_view text);

/// The named allowances in such a list, without any limit in ULP.
std::string flags_in(std::string_view text);

/// As a list for `--allow`.
std::string allowances_text(const Allowances& allowances, std::string_view op);

/// Whether `allowed` permits all that `needed` does.
bool permits(const Allowances& allowed, const Allowances& needed);

}  // namespace opconform::engine
