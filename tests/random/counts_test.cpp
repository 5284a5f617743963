#include "oracles/statistics/counts.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "oracles/statistics/battery.hpp"

namespace opconform::oracles::statistics {
namespace {

double binomial_p(Count count) { return p_value(Statistic::binomial, {&count, 1}); }

/// The chance of each number of hits, one trial at a time.
std::vector<double> hit_distribution(const std::vector<double>& chances) {
  std::vector<double> masses{1};
  for (const double chance : chances) {
    masses.push_back(0);
    for (size_t hits = masses.size() - 1; hits > 0; --hits) {
      masses[hits] = masses[hits] * (1 - chance) + masses[hits - 1] * chance;
    }
    masses[0] *= 1 - chance;
  }
  return masses;
}

/// Outcomes, as a p-value and a probability.
using Outcomes = std::vector<std::pair<double, double>>;

void expect_no_more_often_than_stated(Outcomes outcomes) {
  std::ranges::sort(outcomes);
  double total = 0;
  for (const auto& [p, mass] : outcomes) {
    total += mass;
    ASSERT_LE(total, p * (1 + 1e-9));
  }
  EXPECT_NEAR(total, 1, 1e-9);
}

TEST(Counts, BinomialTailsAreExact) {
  const auto masses = hit_distribution(std::vector(200, 0.3));
  double tail = 0;
  for (int64_t hits = 200; hits > 70; --hits) {
    tail += masses[static_cast<size_t>(hits)];
    EXPECT_NEAR(binomial_p(Count::of(hits, 200, {0.3, 0.3})) / (2 * tail), 1, 1e-10);
    EXPECT_NEAR(binomial_p(Count::of(200 - hits, 200, {0.7, 0.7})) / (2 * tail), 1, 1e-10);
  }
}

TEST(Counts, AnyChanceWithinTheBoundsPasses) {
  EXPECT_EQ(binomial_p(Count::of(400'000, 1'000'000, {0.4, 0.6})), 1);
  EXPECT_EQ(binomial_p(Count::of(600'000, 1'000'000, {0.4, 0.6})), 1);
  EXPECT_LT(binomial_p(Count::of(605'000, 1'000'000, {0.4, 0.6})), 1e-20);
  EXPECT_LT(binomial_p(Count::of(395'000, 1'000'000, {0.4, 0.6})), 1e-20);
}

TEST(Counts, ImpossibleAndEmptyCountsAreHandled) {
  EXPECT_EQ(binomial_p(Count::of(1, 10, {0, 0})), 0);
  EXPECT_EQ(binomial_p(Count::of(9, 10, {1, 1})), 0);
  EXPECT_EQ(binomial_p(Count::of(0, 0, {0.5, 0.5})), 1);
}

TEST(Counts, TheBoundHoldsForUnequalChances) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const double power = random.among({0.1, 1.0, 10.0, 200.0});
    std::vector<double> chances(static_cast<size_t>(random.between(1, 40)));
    Count count;
    for (double& chance : chances) {
      chance = std::clamp(std::pow(random.unit(), power), 1e-6, 0.999);
      count += Count::of(0, 1, {chance, chance});
    }
    Outcomes outcomes;
    for (const double mass : hit_distribution(chances)) {
      outcomes.emplace_back(binomial_p(count), mass);
      ++count.hits;
    }
    expect_no_more_often_than_stated(outcomes);
  }
}

/// Every way to put 30 elements in four unequal bins, which is too few for Pearson's own test.
Outcomes every_histogram(auto p_value_of) {
  constexpr int64_t size = 30;
  const std::array edges{0.0, 0.02, 0.3, 0.9, 1.0};
  std::array<Chance, 5> chances;
  std::ranges::transform(edges, chances.begin(), [](double edge) { return Chance{edge, edge}; });
  Outcomes outcomes;
  for (int64_t a = 0; a <= size; ++a) {
    for (int64_t b = a; b <= size; ++b) {
      for (int64_t c = b; c <= size; ++c) {
        const std::array<int64_t, 5> below{0, a, b, c, size};
        double mass = std::tgamma(size + 1);
        for (size_t bin = 0; bin < 4; ++bin) {
          const auto count = static_cast<double>(below[bin + 1] - below[bin]);
          mass *= std::pow(edges[bin + 1] - edges[bin], count) / std::tgamma(count + 1);
        }
        outcomes.emplace_back(p_value_of(below, chances), mass);
      }
    }
  }
  return outcomes;
}

TEST(Counts, ChiSquareHoldsInSmallSamples) {
  expect_no_more_often_than_stated(every_histogram([](const auto& below, const auto& chances) {
    std::vector<Count> splits;
    add_splits(below, chances, 4, splits);
    return p_value(Statistic::chi_square, splits);
  }));
}

TEST(Counts, LargestGapHoldsInSmallSamples) {
  expect_no_more_often_than_stated(every_histogram([](const auto& below, const auto& chances) {
    std::vector<Count> counts;
    for (size_t edge = 1; edge < 4; ++edge) {
      counts.push_back(Count::of(below[edge], below[4], chances[edge]));
    }
    return p_value(Statistic::largest_gap, counts);
  }));
}

TEST(Counts, ChiSquareNearsPearsonsInLargeSamples) {
  const std::array<int64_t, 5> below{0, 1'003'000, 2'001'000, 2'997'000, 4'000'000};
  const std::array<Chance, 5> chances{{{0, 0}, {0.25, 0.25}, {0.5, 0.5}, {0.75, 0.75}, {1, 1}}};
  std::vector<Count> splits;
  add_splits(below, chances, 4, splits);
  EXPECT_EQ(splits.size(), 3U);
  EXPECT_NEAR(chi_square(splits), 9 + 4 + 16 + 9, 0.05);
}

TEST(Counts, TheShortcutSkipsNothingSuspicious) {
  for (const double chance : {1e-6, 0.01, 0.5, 0.999}) {
    for (const int64_t trials : {1, 20, 3000}) {
      for (int64_t hits = 0; hits <= trials; ++hits) {
        const Count count = Count::of(hits, trials, {chance, chance});
        if (binomial_p(count) >= 1e-4) continue;
        EXPECT_FALSE(unremarkable(Statistic::binomial, {&count, 1})) << hits << " of " << trials;
      }
    }
  }
}

}  // namespace
}  // namespace opconform::oracles::statistics
