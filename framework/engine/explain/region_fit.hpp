// The few conditions that part the failing calls from the passing ones.
#pragma once

#include "framework/engine/explain/observations.hpp"

namespace opconform::engine {

struct FittedRegion {
  Conditions conditions;
  Trials inside;
  Trials outside;  ///< Those that miss exactly one condition.
  std::vector<std::string> indifferent;

  /// Whether nearly every call inside it fails.
  bool is_solid() const { return inside.rate() >= 0.8 && inside.failed >= 4; }
};

struct FitOptions {
  bool depends_on_data = false;
  /// Each mode has code of its own, so two that fail while a third passes are likely two faults.
  bool separates_modes = false;
};

/// Speaks of everything but the dtype and the values of the data.
FittedRegion fit_region(const Cell& cell, const Observations& observations, FitOptions options);

}  // namespace opconform::engine
