// Calls that were tried, as a table of their features.
#pragma once

#include "framework/engine/plan.hpp"

namespace opconform::engine {

struct Observation {
  Case call;
  spec::Assessment assessment;
  bool failed = false;
  bool near = false;  ///< One step from the finding's own case.
  /// It failed as another finding does. It is no trial, but speaks against a far-fetched condition.
  bool elsewhere = false;
};
/// The first is the finding's own case.
using Observations = std::vector<Observation>;

/// A feature whose values are words, or are few.
struct WordColumn {
  enum class Sort : uint8_t { plain, mode, dtype, version, layout, presence };

  std::string feature;
  Sort sort = Sort::plain;
  std::vector<std::string> words;  ///< At most 64.
  std::vector<uint64_t> rows;      ///< For each observation, a bit for each word that it has.
};

struct NumberColumn {
  enum class Sort : uint8_t { size, derived, parameter };

  std::string feature;
  Sort sort = Sort::size;
  std::vector<std::optional<Range>> rows;  ///< For each observation, its extremes.
  bool whole = true;
  bool single = true;       ///< No observation has two values of it.
  bool reads_data = false;  ///< A derived feature that changes with the values alone.
};

struct FeatureTable {
  FeatureTable(const Cell& cell, const Observations& observations);

  std::vector<WordColumn> words;
  std::vector<NumberColumn> numbers;
};

}  // namespace opconform::engine
