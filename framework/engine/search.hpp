#pragma once

#include "framework/engine/minimize.hpp"

namespace opconform::engine {

/// The failures of one kind under one known rule. They are shrunk once a run, not once a block.
struct KnownHits {
  size_t cell = 0;
  size_t region = 0;  ///< In the cell's known regions.
  Kind kind = Kind::wrong_value;
  int64_t count = 0;
  Witness smallest;
};

struct BlockResult {
  Coverage coverage;
  std::vector<Finding> findings;
  std::vector<KnownHits> known;
};

/// Draws, runs and judges one block, and shrinks its new failures. The result depends on no other.
BlockResult search(const Plan& plan, const Block& block, uint64_t seed, Executor& executor);

/// Of the data inputs; of the outputs if there are none.
int64_t case_elements(const Case& call, const spec::Assessment& assessment);

/// Counts a verdict, unless it is a failure: the caller knows whether that is new.
void count_verdict(Coverage& coverage, const Verdict& verdict, int64_t elements);

}  // namespace opconform::engine
