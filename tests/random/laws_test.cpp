#include <gtest/gtest.h>

#include <map>

#include "oracles/statistics/continuous_laws.hpp"
#include "oracles/statistics/discrete_laws.hpp"
#include "oracles/statistics/observation.hpp"

namespace opconform::oracles::statistics {
namespace {

using Rounding = double (*)(const FloatFormat&, double);

constexpr std::array<Rounding, 3> roundings{
    [](const FloatFormat& format, double x) { return format.nearest(x); },
    [](const FloatFormat& format, double x) { return format.down(x); },
    [](const FloatFormat& format, double x) { return x < 0 ? format.up(x) : format.down(x); }};

/// `output` holds each of a generator's equally likely results once, so its shares are exact.
void expect_within_law(const Law& law, const Tensor& output) {
  Random jitter(1);
  const Observation seen(law, output, jitter);
  std::vector<Place> places = seen.draws().places;
  std::ranges::sort(places);
  const auto size = static_cast<double>(places.size());
  for (int step = 1; step < 256; ++step) {
    const double edge = step / 256.0;
    const auto below = std::ranges::lower_bound(places, to_place(edge)) - places.begin();
    // The enumeration is itself only this fine, where it stands for a generator with more bits.
    constexpr double grain = 0x1p-12;
    ASSERT_GE(static_cast<double>(below) / size + grain, law.below(edge).least) << edge;
    ASSERT_LE(static_cast<double>(below) / size - grain, law.below(edge).most) << edge;
  }
  std::map<uint64_t, double> shares;
  for (const uint64_t value : seen.draws().values) {
    ASSERT_LE(shares[value] += 1 / size, law.likeliest() + 0x1p-12);
  }
}

struct UniformRecipe {
  int64_t steps;
  Rounding round;
  bool in_dtype;
  bool wraps;
};

Tensor every_uniform_result(DType dtype, double low, double high, const UniformRecipe& recipe) {
  const FloatFormat& format = info(dtype).format;
  const auto step = [&](double x) { return recipe.in_dtype ? format.nearest(x) : x; };
  Tensor output(dtype, {recipe.steps});
  for (int64_t i = 0; i < recipe.steps; ++i) {
    const double unit = static_cast<double>(i) / static_cast<double>(recipe.steps);
    const double value = recipe.round(format, step(step(unit) * step(high - low)) + low);
    output.set_real(i, value < high ? value : recipe.wraps ? low : last_below(format, high));
  }
  return output;
}

TEST(UniformLaw, AdmitsEveryGoodWayToFillA16BitGrid) {
  const std::vector<std::pair<double, double>> ranges{{0, 1},    {-5, 10},     {-1, 0},    {-3, -1},
                                                      {0, 0.75}, {100, 100.5}, {-67, -64}, {-1, 1}};
  for (const DType dtype : {DType::float16, DType::bfloat16}) {
    const auto coarse = static_cast<int64_t>(1 / info(dtype).format.epsilon);
    for (const auto& [low, high] : ranges) {
      const UniformLaw law(low, high, dtype, {});
      for (const Rounding round : roundings) {
        for (int form = 0; form < 8; ++form) {
          SCOPED_TRACE(testing::Message()
                       << name(dtype) << " " << low << " " << high << " " << form);
          const UniformRecipe recipe{form % 2 == 0 ? 1 << 12 : coarse, round, (form & 2) != 0,
                                     form >= 4};
          expect_within_law(law, every_uniform_result(dtype, low, high, recipe));
        }
      }
    }
  }
}

TEST(UniformLaw, StaysTightOnTheUnitRange) {
  const auto width = [](DType dtype) {
    const Chance half = UniformLaw(0, 1, dtype, {}).below(0.5);
    return half.most - half.least;
  };
  EXPECT_LT(width(DType::float64), 1e-9);
  EXPECT_LT(width(DType::float32), 4e-7);
  EXPECT_LT(width(DType::float16), 5e-4);
  EXPECT_LT(width(DType::bfloat16), 4e-3);
}

TEST(NormalLaw, AdmitsEveryGoodWayToFillA16BitGrid) {
  constexpr int64_t steps = 1 << 12;
  const NormalLaw standard(0, 1, DType::float64, {});
  for (const DType dtype : {DType::float16, DType::bfloat16}) {
    const FloatFormat& format = info(dtype).format;
    for (const auto& [mean, scale] : {std::pair(0.0, 1.0), {2, 3}, {-1000, 1}, {5, 0.125}}) {
      for (const Rounding round : roundings) {
        Tensor output(dtype, {steps});
        for (int64_t i = 0; i < steps; ++i) {
          const double variate = *standard.value_at((static_cast<double>(i) + 0.5) / steps);
          output.set_real(i, round(format, format.nearest(format.nearest(variate) * scale) + mean));
        }
        expect_within_law(NormalLaw(mean, scale, dtype, {}), output);
      }
    }
  }
}

TEST(NormalLaw, AdmitsAScaleTooSmallToMoveTheMean) {
  for (const DType dtype : dtypes::floats()) {
    expect_within_law(NormalLaw(1, 1e-18, dtype, {}), Tensor::scalar(dtype, 1));
  }
}

TEST(NormalLaw, AdmitsTailsCutAt5SigmaButNotAt4) {
  const NormalLaw law(0, 1, DType::float32, {});
  EXPECT_NEAR(*law.value_at(0.025), -1.959964, 1e-6);
  EXPECT_GT(*law.value_at(0x1p-21), -5);
  EXPECT_EQ(law.below(0x1p-21).least, 0);
  EXPECT_LT(*law.value_at(0x1p-15), -4);
  EXPECT_GT(law.below(0x1p-15).least, 0x1p-16);
}

TEST(IntegerLaw, EveryValueOnceMeetsEachTallyExactly) {
  for (const int64_t count : {1, 2, 3, 10, 255, 1000}) {
    Tensor output(DType::int16, {count});
    for (int64_t i = 0; i < count; ++i) output.set_integer(i, i - 7);
    Random jitter(1);
    const IntegerLaw law(-7, static_cast<uint64_t>(count));
    const Observation seen(law, output, jitter);
    for (size_t tally = 0; tally < seen.draws().tallies.size(); ++tally) {
      if (law.tally_text(tally).starts_with("pairs")) continue;
      EXPECT_EQ(seen.draws().tallies[tally].excess(), 0) << count << " " << law.tally_text(tally);
    }
  }
}

TEST(CoinLaw, LeavesOutElementsThatHideTheirOutcome) {
  const CoinLaw law({0.25, not_a_number, 0.75}, "elements are kept");
  Random jitter(1);
  const Observation seen(law, Tensor::list(DType::int8, {1, 1, 0}), jitter);
  EXPECT_EQ(seen.draws().tallies[0].hits, 1);
  EXPECT_EQ(seen.draws().tallies[0].trials, 2);
  EXPECT_GE(seen.draws().places[0], to_place(0.75));
  EXPECT_LT(seen.draws().places[2], to_place(0.25));
}

TEST(ClassLaw, TakesTheSoftmaxOfEachRow) {
  Tensor logits(DType::float64, {2, 2});
  for (int64_t i = 0; const double logit : {1000.0, 1000 + std::log(3.0), 0.0, -infinity}) {
    logits.set_real(i++, logit);
  }
  const Histogram histogram = ClassLaw(logits).expected_histogram(8);
  EXPECT_NEAR(histogram.expected[0], 1 + 4, 1e-9);
  EXPECT_NEAR(histogram.expected[1], 3, 1e-9);
}

}  // namespace
}  // namespace opconform::oracles::statistics
