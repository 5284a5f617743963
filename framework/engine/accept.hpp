// From a finding to the known rule that accepts it.
#pragma once

#include "framework/core/finding.hpp"
#include "framework/spec/op_spec.hpp"

namespace opconform::engine {

/// Covers the finding's regions, with its case as the example, and a ceiling if its error is a
/// small one. The finding's case must be normalized.
KnownRule rule_for(const spec::OpSpec& spec, const Finding& finding);

/// Adds the run's `--where` to a rule that has an example, since nothing outside it was tried.
void keep_within(const std::vector<std::string>& where, const spec::OpSpec& spec, KnownRule& rule);

/// Whether the two differ only in their reasons and examples.
bool cover_the_same(const KnownRule& left, const KnownRule& right);

}  // namespace opconform::engine
