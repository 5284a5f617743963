#include <fmt/format.h>

#include <numbers>

#include "framework/core/vectorised.hpp"
#include "oracles/statistics/battery.hpp"

namespace opconform::oracles::statistics {
namespace {

/// Nearly thirds, which see a slope best.
constexpr double tilt_share = 11.0 / 32;
/// Past 1.53 sigma, where a count sees a normal's variance best.
constexpr int spread_depth = 4;
constexpr int deepest_tail = 32;

std::string tail_text(const Law& law, bool upper, double share) {
  if (const auto value = law.value_at(upper ? 1 - share : share)) {
    return fmt::format("{} {:.9g}", upper ? "at or above" : "below", *value);
  }
  return fmt::format("in the {} {:.3g}% of the distribution", upper ? "top" : "bottom",
                     100 * share);
}

Chance tail_chance(const Law& law, bool upper, double share) {
  return upper ? law.below(1 - share).opposite() : law.below(share);
}

int64_t places_below(std::span<const Place> places, double edge) {
  return vectorised([places, limit = to_place(edge)] {
    int64_t count = 0;
    for (const Place each : places) count += each < limit ? 1 : 0;
    return count;
  });
}

constexpr Test own_tallies{
    "frequency", Statistic::binomial,
    [](Observation& seen, Keys& keys) {
      for (int64_t key = 0; key < std::ssize(seen.draws().tallies); ++key) keys.push_back(key);
    },
    [](Observation& seen, Observation*, int64_t key, std::vector<Count>& counts) {
      counts.push_back(seen.draws().tallies[static_cast<size_t>(key)]);
    },
    [](const Law& law, int64_t key) { return law.tally_text(static_cast<size_t>(key)); }};

constexpr Test tilt{
    "tilt", Statistic::binomial, one_key,
    [](Observation& seen, Observation*, int64_t, std::vector<Count>& counts) {
      const int64_t lower = places_below(seen.draws().places, tilt_share);
      const int64_t upper = seen.size() - places_below(seen.draws().places, 1 - tilt_share);
      const Chance chance =
          tail_chance(seen.law(), true, tilt_share).against(seen.law().below(tilt_share));
      counts.push_back(Count::of(upper, lower + upper, chance));
    },
    [](const Law&, int64_t) {
      return std::string("values in the outer thirds of the distribution are in the upper one");
    }};

constexpr Test spread{"spread", Statistic::binomial, one_key,
                      [](Observation& seen, Observation*, int64_t, std::vector<Count>& counts) {
                        const double share = std::ldexp(1.0, -spread_depth);
                        const Chance inside =
                            seen.law().below(1 - share).without(seen.law().below(share));
                        counts.push_back(Count::of(
                            seen.in_tail(false, spread_depth) + seen.in_tail(true, spread_depth),
                            seen.size(), inside.opposite()));
                      },
                      [](const Law& law, int64_t) {
                        const double share = std::ldexp(1.0, -spread_depth);
                        return fmt::format("values are {} or {}", tail_text(law, false, share),
                                           tail_text(law, true, share));
                      }};

/// A key is a depth, negated for the lower tail.
double tail_share(int64_t key) { return std::ldexp(1.0, -static_cast<int>(std::abs(key))); }

constexpr Test tails{
    "tail", Statistic::binomial,
    [](Observation& seen, Keys& keys) {
      // Too few can show only where several are expected; too many, only where there are some.
      const auto filled = static_cast<int>(std::bit_width(static_cast<uint64_t>(seen.size()))) - 3;
      for (const bool upper : {false, true}) {
        for (int depth = 1; depth <= deepest_tail; ++depth) {
          const int64_t deeper = depth == deepest_tail ? 0 : seen.in_tail(upper, depth + 1);
          if (depth > filled && seen.in_tail(upper, depth) == 0) break;
          if (depth <= filled || seen.in_tail(upper, depth) > deeper) {
            keys.push_back(upper ? depth : -depth);
          }
        }
      }
    },
    [](Observation& seen, Observation*, int64_t key, std::vector<Count>& counts) {
      counts.push_back(Count::of(seen.in_tail(key > 0, static_cast<int>(std::abs(key))),
                                 seen.size(), tail_chance(seen.law(), key > 0, tail_share(key))));
    },
    [](const Law& law, int64_t key) {
      return "values are " + tail_text(law, key > 0, tail_share(key));
    }};

constexpr Test histogram{
    "chi-square", Statistic::chi_square,
    [](Observation& seen, Keys& keys) {
      if (seen.bins() > 16) keys.push_back(16);
      if (seen.bins() > 2) keys.push_back(seen.bins());
    },
    [](Observation& seen, Observation*, int64_t key, std::vector<Count>& counts) {
      add_splits(seen.below_edges(), seen.edge_chances(), static_cast<size_t>(key), counts);
    },
    [](const Law&, int64_t key) { return fmt::format("{} equally likely bins", key); }};

constexpr Test distribution_function{
    "distribution function", Statistic::largest_gap, one_key,
    [](Observation& seen, Observation*, int64_t, std::vector<Count>& counts) {
      const auto below = seen.below_edges();
      const auto chances = seen.edge_chances();
      for (size_t edge = 1; edge + 1 < below.size(); ++edge) {
        counts.push_back(Count::of(below[edge], seen.size(), chances[edge]));
      }
    },
    [](const Law&, int64_t) { return std::string("values lie below the point of widest gap"); }};

/// A shuffled even spread passes every test that looks for too much deviation.
constexpr Test evenness{
    "evenness", Statistic::binomial, one_key,
    [](Observation& seen, Observation*, int64_t, std::vector<Count>& counts) {
      const auto below = seen.below_edges();
      Count count;
      for (size_t edge = 2; edge < below.size(); edge += 2) {
        const int64_t both = below[edge] - below[edge - 2];
        const int64_t gap = std::abs(2 * (below[edge] - below[edge - 1]) - both);
        // The binomial's middle term, or two, which no unfair split makes larger.
        const double tie = static_cast<double>(1 + both % 2) *
                           std::sqrt(2 / (std::numbers::pi * static_cast<double>(both)));
        count += Count::of(gap <= 1 ? 1 : 0, 1, Chance::between(0, tie));
      }
      counts.push_back(count);
    },
    [](const Law&, int64_t) { return std::string("pairs of adjacent bins are equally full"); }};

/// Kernels treat the ends of a tensor apart. A key is a length, negated for the last elements.
constexpr Test ends{
    "ends", Statistic::binomial,
    [](Observation& seen, Keys& keys) {
      for (int64_t length = 16; length < std::min<int64_t>(seen.size(), 8192); length *= 4) {
        keys.insert(keys.end(), {length, -length});
      }
    },
    [](Observation& seen, Observation*, int64_t key, std::vector<Count>& counts) {
      const std::span places = seen.draws().places;
      const auto length = static_cast<size_t>(std::abs(key));
      const auto part = key > 0 ? places.first(length) : places.last(length);
      counts.push_back(Count::of(places_below(part, 0.5), std::abs(key), seen.law().below(0.5)));
    },
    [](const Law& law, int64_t key) {
      return fmt::format("values among the {} {} of a call are {}", key > 0 ? "first" : "last",
                         std::abs(key), tail_text(law, false, 0.5));
    }};

}  // namespace

void add_splits(std::span<const int64_t> below, std::span<const Chance> chances, size_t bins,
                std::vector<Count>& counts) {
  const size_t all = below.size() - 1;
  for (size_t half = all / 2; half * bins >= all; half /= 2) {
    for (size_t middle = half; middle < all; middle += 2 * half) {
      const Chance left = chances[middle].without(chances[middle - half]);
      const Chance right = chances[middle + half].without(chances[middle]);
      counts.push_back(Count::of(below[middle] - below[middle - half],
                                 below[middle + half] - below[middle - half], left.against(right)));
    }
  }
}

std::span<const Test> marginal_tests() {
  static constexpr std::array tests{own_tallies,           tilt,      spread,   tails,
                                    distribution_function, histogram, evenness, ends};
  return tests;
}

const Test& tilt_test() { return tilt; }

}  // namespace opconform::oracles::statistics
