// Conditions, tested against cases.
#pragma once

#include "framework/spec/call.hpp"

namespace opconform::spec {

/// Those that every op has, and this op's own. A backend's variants are features too.
std::vector<std::string> feature_names(const OpSpec& spec);

/// Whether every op has it. An input or an attribute of such a name cannot be spoken of.
bool is_common_feature(std::string_view name);

/// The feature that a condition speaks of: `k` for one on `k%8`. Throws InputError.
std::string base_feature(const Condition& condition);

/// Throws InputError if a word in `condition` is one that the feature can never have.
void check_words(const OpSpec& spec, const Condition& condition);

/// For a feature with several values in one case, such as `extent` or `pads`.
enum class Quantifier : uint8_t { every, some };

/// Whether a case meets a condition. One on a feature that the case lacks is not met.
bool holds(const Condition& condition, Quantifier quantifier, const Call& call,
           const Assessment& assessment);

/// The least and the greatest number that a feature has in a case; nothing if it has none.
std::optional<Range> extremes(const std::string& feature, const Call& call,
                              const Assessment& assessment);

/// For each element of the first output, whether a value that feeds it meets a `values` condition.
/// One entry stands for all where the spec does not say what feeds what.
std::vector<bool> fed_by(const Condition& values, const Call& call);

}  // namespace opconform::spec
