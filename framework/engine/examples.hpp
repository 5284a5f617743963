// The examples of known rules, which run before a cell's drawn cases.
#pragma once

#include "framework/engine/examiner.hpp"
#include "framework/engine/plan.hpp"

namespace opconform::engine {

/// Those that a cell can run as they are. A rule for several ops lends its example to each, which
/// saves shrinking there. An example that is no valid case is left out.
std::vector<Example> examples_for(const spec::Catalog& catalog, const Cell& cell,
                                  const std::vector<KnownRule>& rules);

struct ExampleResult {
  RuleOutcome::Example outcome = RuleOutcome::Example::not_run;
  /// A known one; or a new one, if the example fails in a way that no rule covers.
  std::optional<Finding> finding;
};

ExampleResult run_example(const Example& example, const Cell& cell, Executor& executor);

}  // namespace opconform::engine
