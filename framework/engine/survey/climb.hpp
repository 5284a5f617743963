// Improves a region one condition at a time.
#pragma once

#include "framework/engine/survey/evidence.hpp"

namespace opconform::engine {

/// What a region holds, and what it takes to write down.
struct Contents {
  double failures = 0;
  double passes = 0;
  double bits = 0;
};

struct Goal {
  RowSet required;  ///< These must stay inside.
  RowSet failing;
  RowSet passing;
  std::function<double(const Contents&)> cost;
  /// What each pass inside costs besides. That can stop a step, but is never the reason for one: of
  /// many conditions, some will hold for a few failures by chance, and leave out many passes.
  double toll = 0;
};

struct Climbed {
  Conditions conditions;
  Contents contents;
  double cost = 0;  ///< With the tolls.
};

/// Adds, drops or replaces a condition for as long as that lowers the cost. Those of `start` that
/// leave out a required row are dropped first.
Climbed climb(Evidence& evidence, const Conditions& start, const Conditions& vocabulary,
              const Goal& goal);

}  // namespace opconform::engine
