#pragma once

#include <string>
#include <vector>

namespace opconform::testing {

/// Replays the examples of a known-findings file in one command, and expects each that fails to be
/// covered by a rule. Some depend on the CPU or on stale memory, so only `at_least` have to fail.
void expect_known_examples(const std::string& backend, const std::string& known_file, int at_least);

/// Runs a backend with its known findings, and expects no new one, and so many ops to pass a case.
void expect_only_known_findings(const std::string& backend, const std::string& known_file,
                                std::vector<std::string> arguments, size_t least_ops);

}  // namespace opconform::testing
