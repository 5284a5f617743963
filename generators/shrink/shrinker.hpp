#pragma once

#include <functional>
#include <optional>

#include "generators/draw.hpp"

namespace opconform::generators {

/// What the shrinker needs to know of an op and of the failure.
struct ShrinkProblem {
  /// Nothing if the generator gives up.
  std::function<std::optional<Drawn>(const Recipe&)> draw;
  /// The outputs of a case that may be sent to the backend; nothing for any other.
  std::function<std::optional<std::vector<TensorType>>(const Case&)> admit;
  /// Brings data that has been moved to another shape into the range that the op needs.
  std::function<void(Case&)> repair = [](Case&) {};
  /// Whether it fails in the same way.
  std::function<bool(const Case&)> fails;
};

/// Counted in work, never in time, so that a result does not depend on the machine's load.
struct ShrinkBudget {
  int64_t evaluations = 4000;
  int64_t elements = 200'000'000;
  int64_t failures = 400;  ///< Lower it where each costs a new worker.
};

struct Shrunk {
  Drawn drawn;
  int64_t evaluations = 0;
  bool needs_its_values = false;  ///< It passes when its data is plain small integers.
};

/// Seeks the smallest case, by `Size`, that fails as `failing` does.
Shrunk shrink(Drawn failing, const ShrinkProblem& problem, ShrinkBudget budget);

}  // namespace opconform::generators
