#pragma once

#include "framework/engine/cutoff.hpp"
#include "framework/engine/minimize.hpp"
#include "framework/engine/trail.hpp"

namespace opconform::engine {

/// The failures under one known rule. They are shrunk once a run at most, not once a block.
struct KnownHits {
  size_t rule = 0;
  int64_t count = 0;
  Witness smallest;
};

struct BlockResult {
  Coverage coverage;
  std::vector<Finding> findings;  ///< The new ones, and those of rules' examples.
  std::vector<KnownHits> known;
  std::map<size_t, RuleOutcome> rules;  ///< With their counts only.
  std::vector<Lead> leads;
  bool doomed = false;  ///< Every call of the op ends the worker, so the block was given up.
};

/// Nothing if no case of that number fits the cell's conditions. Only with `records` can it shrink.
std::optional<spec::Candidate> draw_case(const Cell& cell, const Block& block, uint64_t seed,
                                         int64_t number, bool records = false);

/// Draws, runs and judges one block, and shrinks its new failures. The result depends on no other.
/// `trail` is that of the executor's worker, and is kept up to date.
/// Nothing if it needs a survey that another job is making: it is then to be run again afterwards.
std::optional<BlockResult> search(const Plan& plan, const Block& block, uint64_t seed,
                                  Executor& executor, Trail& trail, Cutoff& cutoff);

/// Counts a verdict, unless it is a failure: the caller knows whether that is new.
void count_verdict(Coverage& coverage, const Verdict& verdict, int64_t elements);

}  // namespace opconform::engine
