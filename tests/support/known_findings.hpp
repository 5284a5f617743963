#pragma once

#include <string>

namespace opconform::testing {

/// Replays the examples of a known-findings file in one command, and expects each that fails to be
/// covered by a rule. Some depend on the CPU or on stale memory, so only `at_least` have to fail.
void expect_known_examples(const std::string& backend, const std::string& known_file, int at_least);

}  // namespace opconform::testing
