// The tests. Each turns an output into counts, which add up over independent calls.
#pragma once

#include "oracles/statistics/observation.hpp"

namespace opconform::oracles::statistics {

using Keys = std::vector<int64_t>;

/// A family of tests, told apart by a key: a lag, say, or the depth of a tail.
struct Test {
  const char* name;
  Statistic statistic;
  /// Adds the keys that are worth a look. It may go by the values, since a verdict rests on others.
  void (*keys)(Observation& seen, Keys& keys);
  /// Adds counts, as many for every output of one shape. `twin` is from another seed.
  void (*measure)(Observation& seen, Observation* twin, int64_t key, std::vector<Count>& counts);
  /// What is counted, to follow "12 of 100", or the bins of a chi-square.
  std::string (*subject)(const Law& law, int64_t key);
};

/// Of the distribution of one element.
std::span<const Test> marginal_tests();
/// Of the independence of one output's elements.
std::span<const Test> serial_tests();
/// Of the independence of two outputs; only these read `twin`.
std::span<const Test> seed_tests();

/// The marginal test that sees the faintest slope in a density. Its key is 0.
const Test& tilt_test();

/// For a test with no keys to choose from.
inline void one_key(Observation& /*seen*/, Keys& keys) { keys.push_back(0); }

/// Halves the bins again and again, and adds a count for each split: Lancaster's partition of
/// chi-square. Both lists have an entry for each edge.
void add_splits(std::span<const int64_t> below, std::span<const Chance> chances, size_t bins,
                std::vector<Count>& counts);

}  // namespace opconform::oracles::statistics
