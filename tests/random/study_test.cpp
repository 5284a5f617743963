#include "oracles/statistics/study.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "framework/core/hash.hpp"
#include "oracles/statistics/battery.hpp"
#include "oracles/statistics/continuous_laws.hpp"
#include "oracles/statistics/discrete_laws.hpp"

namespace opconform::oracles::statistics {
namespace {

/// Uniform on [0, 1), raised to a power.
Tensor fractions(Seed seed, const Shape& shape, double power = 1) {
  Random random(Hash().add(static_cast<uint64_t>(*seed)).value());
  Tensor output(DType::float64, shape);
  for (int64_t i = 0; i < output.size(); ++i) output.set_real(i, std::pow(random.unit(), power));
  return output;
}

UniformLaw unit_law() { return {0, 1, DType::float64, {}}; }

/// Keys are chosen on one output and measured on another, as they are for a verdict.
void expect_calibrated(const Law& law, const std::function<Tensor(int64_t)>& output) {
  constexpr int64_t rounds = 400;
  constexpr double level = 0.05;
  Random jitter(7);
  Observation first(law, output(0), jitter);
  std::vector<std::tuple<const statistics::Test*, int64_t, int64_t>> alarms;
  for (const auto tests : {marginal_tests(), serial_tests(), seed_tests()}) {
    for (const statistics::Test& test : tests) {
      Keys keys;
      test.keys(first, keys);
      for (const int64_t key : keys) alarms.emplace_back(&test, key, 0);
    }
  }
  ASSERT_GT(alarms.size(), 40U);
  for (int64_t round = 1; round <= rounds; ++round) {
    Observation seen(law, output(2 * round), jitter);
    Observation twin(law, output(2 * round + 1), jitter);
    for (auto& [test, key, count] : alarms) {
      std::vector<Count> counts;
      test->measure(seen, &twin, key, counts);
      count += p_value(test->statistic, counts) <= level ? 1 : 0;
    }
  }
  for (const auto& [test, key, count] : alarms) {
    const Count seen = Count::of(count, rounds, {0, level});
    EXPECT_GT(p_value(Statistic::binomial, {&seen, 1}), 1e-5) << test->name << " " << key;
  }
}

TEST(Battery, NoTestAlarmsMoreOftenThanItsLevelOnRealNumbers) {
  expect_calibrated(unit_law(), [](int64_t seed) { return fractions(seed, {3, 700}); });
}

TEST(Battery, NoTestAlarmsMoreOftenThanItsLevelOnIntegers) {
  for (const double count : {3.0, 1e5}) {
    expect_calibrated(IntegerLaw(0, static_cast<uint64_t>(count)), [&](int64_t seed) {
      const Tensor units = fractions(seed, {1100});
      Tensor output(DType::int32, units.shape());
      for (int64_t i = 0; i < units.size(); ++i) output.set(i, std::floor(units.real(i) * count));
      return output;
    });
  }
}

TEST(Battery, NoTestAlarmsMoreOftenThanItsLevelOnUnequalCoins) {
  std::vector<double> chances(1100);
  for (int i = 0; double& chance : chances) chance = (i++ % 8) / 7.0;
  expect_calibrated(CoinLaw(chances, ""), [&](int64_t seed) {
    Tensor output = fractions(seed, {1100});
    for (int64_t i = 0; const double chance : chances) {
      output.set_real(i, output.real(i) < chance ? 1 : 0);
      ++i;
    }
    return output;
  });
}

TEST(Study, OneBadOutputIsNoVerdict) {
  int calls = 0;
  const Study result = study(unit_law(), fractions(5, {1000}, 4), 5, [&](Seed seed) {
    ++calls;
    return fractions(seed, {1000});
  });
  EXPECT_EQ(result.fault, std::nullopt);
  EXPECT_GT(calls, 1);
}

TEST(Study, AnOrdinaryCaseMakesNoFurtherCall) {
  const Study result = study(unit_law(), fractions(5, {1000}), 5, [](Seed seed) {
    ADD_FAILURE() << "called with seed " << *seed;
    return fractions(seed, {1000});
  });
  EXPECT_EQ(result.fault, std::nullopt);
}

TEST(Study, AFaultIsConfirmedOnTheSameFreshSeedsEachTime) {
  std::array<std::vector<int64_t>, 2> seeds;
  std::array<Study, 2> results;
  for (size_t i = 0; i < 2; ++i) {
    results[i] = study(unit_law(), fractions(5, {1000}, 1.2), 5, [&](Seed seed) {
      seeds[i].push_back(*seed);
      return fractions(seed, {1000}, 1.2);
    });
  }
  ASSERT_TRUE(results[0].fault);
  EXPECT_EQ(results[0].fault, results[1].fault);
  EXPECT_EQ(seeds[0], seeds[1]);
  const std::set distinct(seeds[0].begin(), seeds[0].end());
  EXPECT_EQ(distinct.size(), seeds[0].size());
  EXPECT_FALSE(distinct.contains(5));
  EXPECT_GE(*distinct.begin(), 1);
  EXPECT_LE(*distinct.rbegin(), largest_seed);

  const Histogram& histogram = results[0].histogram.value();
  EXPECT_EQ(std::reduce(histogram.counts.begin(), histogram.counts.end()),
            1000 * std::ssize(seeds[0]));
  EXPECT_NEAR(histogram.expected[0], 50.0 * static_cast<double>(seeds[0].size()), 1e-6);
  EXPECT_GT(histogram.counts.front(), histogram.counts.back());
}

TEST(Study, AnEmptyOutputPasses) {
  EXPECT_EQ(study(unit_law(), fractions(1, {0}), 1, nullptr).fault, std::nullopt);
}

}  // namespace
}  // namespace opconform::oracles::statistics
