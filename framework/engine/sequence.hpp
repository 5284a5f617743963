// Calls that one fresh worker makes in turn, for faults that need more than one.
#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

struct ReadyCall {
  ReadyCall(const Cell& own_cell, Case own_call)
      : cell(own_cell), call(std::move(own_call)), assessment(assess(cell.spec, call)) {}

  const Cell& cell;
  Case call;
  spec::Assessment assessment;
  bool watched = false;  ///< Whether `first_failure` judges it.
};
using Sequence = std::vector<const ReadyCall*>;

struct PlacedFailure {
  size_t place;
  Verdict verdict;
};

/// The first call that ends the worker, or that is watched and fails outside the known rules.
std::optional<PlacedFailure> first_failure(const Sequence& calls);

/// The verdict on `last`, once the worker has made the earlier calls unjudged; or on the one of
/// those that ended it. `hasty` is as in Request, and is for `last` alone.
Verdict examine_after(const Sequence& earlier, const ReadyCall& last, bool hasty = false);

}  // namespace opconform::engine
