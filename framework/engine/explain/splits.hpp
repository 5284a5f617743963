// Conditions that the finding's own case meets, and that may part failing calls from passing ones.
#pragma once

#include "framework/engine/explain/observations.hpp"

namespace opconform::engine {

/// One flag for each observation.
using Rows = std::vector<char>;

struct Split {
  std::string feature;
  std::string text;
  Rows meets;
  double plausibility = 1;  ///< Breaks ties, toward the plainer condition.
  /// The shrinker has not vouched for it, so a few passing calls may be a coincidence.
  bool needs_evidence = false;
  /// If it is one bound of a feature that has one value, which a second bound may then join.
  std::optional<Range> bound;
  bool whole = true;
  /// What to state in its place, if it is chosen: the case's own mode alone.
  std::optional<std::pair<std::string, Rows>> narrowed;
};

struct SplitRequest {
  const Observations& observations;
  const Rows& inside;    ///< Those that meet the conditions chosen so far.
  bool tolerant;         ///< Whether a condition may leave some failing calls outside.
  bool depends_on_data;  ///< A larger call may then pass only because its data lies differently.

  bool counts(size_t row) const { return inside[row] && !observations[row].elsewhere; }
};

std::vector<Split> propose_splits(const FeatureTable& table, const SplitRequest& request);

/// A condition may leave out calls that fail at most this often, relative to those that it keeps.
inline constexpr double stray_failure_ratio = 0.35;

}  // namespace opconform::engine
