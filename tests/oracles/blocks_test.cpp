// The loops that work on blocks must agree with the rules for one element.
#include <gtest/gtest.h>

#include "framework/core/lanes.hpp"
#include "framework/core/random.hpp"
#include "oracles/block_judge.hpp"
#include "oracles/summation.hpp"

namespace opconform::oracles {
namespace {

using enum DType;

/// Of every magnitude that the dtype has and some past it, on its grid, at its ties and between.
double awkward_value(Random& random, DType dtype) {
  const FloatFormat& format = info(dtype).format;
  if (random.chance(0.05))
    return random.sign() *
           random.among({0.0, format.max, format.min_normal, infinity, not_a_number});
  const auto exponent =
      random.between(std::ilogb(format.min_subnormal()) - 2, std::ilogb(format.max) + 1);
  const double power = std::ldexp(random.sign(), static_cast<int>(exponent));
  const double near = random.chance(0.3) ? power : format.nearest(power * random.uniform(1, 2));
  return near + format.ulp(near) * random.among({0.0, 0.5, -0.5, -0.25, random.uniform(-1, 1)});
}

struct Trial {
  Trial(Random& random, DType dtype) : got(dtype, {random.between(1, block_length)}) {
    for (int64_t i = 0; i < got.size(); ++i) {
      const double value = ideal.emplace_back(awkward_value(random, dtype));
      const double step = info(dtype).format.ulp(value);
      errors[ideal.size() - 1] = step * random.among({0.0, 1e-3, 0.5, 1.0, 2.7});
      got.set_real(i, value + step * random.among({0.0, 0.0, 0.5, -0.5, 1.0, -1.0, 3.0, -4.0}));
    }
  }

  std::vector<double> ideal;
  Block errors{};
  Tensor got;
};

std::vector<int64_t> wrong_places(const Comparison& comparison) {
  std::vector<int64_t> places;
  for (const WrongElement& each : comparison.wrong) places.push_back(each.index);
  return places;
}

/// `pass(judge, trial)` gives the places that are left, and `rule(trial, i)` is for one element.
void expect_agreement(auto pass, auto rule) {
  Random random(1);
  int64_t passed_in_bulk = 0;
  int64_t wrong = 0;
  for (int round = 0; round < 600; ++round) {
    const Trial trial(random, random.among({float32, float16, bfloat16}));
    Output singly(trial.got, {});
    for (size_t i = 0; i < trial.ideal.size(); ++i)
      singly.expect(static_cast<int64_t>(i), rule(trial, i));
    Output in_bulk(trial.got, {});
    BlockJudge judge(in_bulk);
    const BlockJudge::Places left = pass(judge, trial);
    for (const uint8_t i : left) in_bulk.expect(i, rule(trial, i));

    const Comparison due = singly.finish();
    const Comparison seen = in_bulk.finish();
    ASSERT_EQ(wrong_places(seen), wrong_places(due)) << round;
    ASSERT_EQ(seen.accuracy.judged_elements, due.accuracy.judged_elements) << round;
    ASSERT_NEAR(seen.accuracy.worst_ulps, due.accuracy.worst_ulps, 1e-3) << round;
    ASSERT_NEAR(seen.accuracy.worst_share, due.accuracy.worst_share, 1e-3) << round;
    passed_in_bulk += trial.got.size() - std::ssize(left);
    wrong += due.wrong_count;
  }
  EXPECT_GT(passed_in_bulk, 10000);
  EXPECT_GT(wrong, 1000);
}

const FloatFormat& format_of(const Trial& trial) { return info(trial.got.dtype()).format; }

TEST(BlockJudge, AgreesOnRoundedResults) {
  expect_agreement(
      [](BlockJudge& judge, const Trial& trial) { return judge.pass_rounded(0, trial.ideal); },
      [](const Trial& trial, size_t i) {
        return Acceptable::rounded(format_of(trial), trial.ideal[i]);
      });
}

TEST(BlockJudge, AgreesOnLimitsInUlp) {
  expect_agreement(
      [](BlockJudge& judge, const Trial& trial) { return judge.pass_near(0, trial.ideal, 2); },
      [](const Trial& trial, size_t i) {
        return Acceptable::within_ulps(format_of(trial), trial.ideal[i], 2);
      });
}

TEST(BlockJudge, AgreesOnIntervals) {
  expect_agreement(
      [](BlockJudge& judge, const Trial& trial) {
        return judge.pass_within(0, trial.ideal, trial.errors);
      },
      [](const Trial& trial, size_t i) {
        const double x = trial.ideal[i];
        return std::isfinite(x) ? Acceptable::between(format_of(trial), x, x - trial.errors[i],
                                                      x + trial.errors[i])
                                : Acceptable::exactly(x);
      });
}

TEST(Output, SettlesOnlyWhatTheIntervalAdmits) {
  Random random(2);
  int64_t settled = 0;
  for (int round = 0; round < 300; ++round) {
    const Trial trial(random, random.among({float32, float16, bfloat16}));
    Output output(trial.got, {});
    output.count_passed({.worst_ulps = 100, .worst_share = 100});
    for (size_t i = 0; i < trial.ideal.size(); ++i) {
      const double x = trial.ideal[i];
      const double got = trial.got.real(static_cast<int64_t>(i));
      if (!output.settles_within(got, x, trial.errors[i])) continue;
      ++settled;
      ASSERT_TRUE(Acceptable::between(format_of(trial), x, x - trial.errors[i], x + trial.errors[i])
                      .admits(got))
          << got << " for " << x;
    }
  }
  EXPECT_GT(settled, 5000);
}

TEST(Lanes, ConvertSixteenBitFloatsAsTheGeneralRuleDoes) {
  Random random(3);
  for (const DType dtype : {float16, bfloat16}) {
    Tensor tensor(dtype, {1 << 16});
    std::vector<double> values(1 << 16);
    for (int64_t bits = 0; bits < tensor.size(); ++bits) tensor.set_integer(bits, bits);
    load_lanes(tensor, 0, std::span(values));
    for (size_t bits = 0; bits < values.size(); ++bits) {
      const double due = decode_minifloat(dtype, static_cast<uint16_t>(bits));
      ASSERT_TRUE(Acceptable::exactly(due).admits(values[bits])) << bits;
    }
    for (double& value : values) value = awkward_value(random, dtype);
    store_lanes(tensor, 0, values);
    for (size_t i = 0; i < values.size(); ++i) {
      uint16_t bits = 0;
      std::memcpy(&bits, &tensor.bytes()[2 * i], sizeof bits);
      ASSERT_EQ(bits, encode_minifloat(dtype, info(dtype).format.nearest(values[i]))) << values[i];
    }
  }
}

/// Small integers, zero among them, whose sums are exact in any order.
Tensor whole_numbers(Random& random, const Shape& shape) {
  Tensor tensor(float32, shape);
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.set(i, random.between(-3, 3));
  return tensor;
}

void expect_same(const PlainSums& sums, int64_t index, const Terms<double>& due) {
  const Terms<double> seen = plain_terms(sums, index).value();
  ASSERT_EQ(std::tie(seen.sum, seen.magnitude, seen.nonzero),
            std::tie(due.sum, due.magnitude, due.nonzero));
}

Shape any_shape(Random& random) {
  Shape shape(static_cast<size_t>(random.between(0, 4)));
  for (int64_t& extent : shape) extent = random.among({1, 1, 2, 3, 7});
  if (!shape.empty() && random.chance(0.2)) shape.back() = 530;
  return shape;
}

TEST(PlainSums, OfSlicesAlongAnyAxes) {
  Random random(4);
  for (int round = 0; round < 400; ++round) {
    const Tensor data = whole_numbers(random, any_shape(random));
    std::vector<bool> along;
    while (along.size() < data.shape().size()) along.push_back(random.chance(0.5));
    const Slices slices(data.shape(), along);
    const PlainSums sums = slice_sums(data, slices, Summand::value);
    for (int64_t slice = 0; slice < slices.count(); ++slice) {
      Terms<double> due;
      for (int64_t i = 0; i < slices.length(); ++i) {
        due.add(data.real(offset_at(slice, slices.outer_shape, slices.outer_strides) +
                          offset_at(i, slices.inner_shape, slices.inner_strides)));
      }
      ASSERT_NO_FATAL_FAILURE(expect_same(sums, slice, due)) << to_text(data.shape());
    }
  }
}

TEST(PlainSums, OfProductsPastEveryTileEdge) {
  Random random(5);
  for (int round = 0; round < 100; ++round) {
    const int64_t m = random.between(1, 5);
    const int64_t k = random.among({1, 3, 256, 257, 600});
    const int64_t n = random.between(1, 18);
    std::vector<double> values(static_cast<size_t>(std::max(m, n) * k));
    for (double& value : values) value = static_cast<double>(random.between(-3, 3));
    const MatrixView a =
        random.chance(0.5) ? MatrixView{values.data(), k, 1} : MatrixView{values.data(), 1, m};
    const MatrixView b =
        random.chance(0.5) ? MatrixView{values.data(), n, 1} : MatrixView{values.data(), 1, k};
    const PlainSums sums = product_sums(a, b, m, k, n, true);
    for (int64_t index = 0; index < m * n; ++index) {
      Terms<double> due;
      for (int64_t i = 0; i < k; ++i) due.add(a(index / n, i) * b(i, index % n));
      ASSERT_NO_FATAL_FAILURE(expect_same(sums, index, due)) << m << "x" << k << "x" << n;
    }
  }
}

TEST(BlockReader, BroadcastsAlongAnyAxes) {
  Random random(6);
  for (int round = 0; round < 400; ++round) {
    const Shape shape = any_shape(random);
    Shape own(shape.begin() + random.between(0, std::ssize(shape)), shape.end());
    for (int64_t& extent : own) extent = random.chance(0.4) ? 1 : extent;
    Tensor tensor(float32, own);
    for (int64_t i = 0; i < tensor.size(); ++i) tensor.set(i, i);
    BlockReader<double> reader(tensor, shape);
    const Shape strides = broadcast_strides(own, shape);
    for (int64_t done = 0; done < element_count(shape);) {
      const int64_t count = std::min(random.between(1, block_length), element_count(shape) - done);
      for (const double value : std::span(reader.next(count), static_cast<size_t>(count)))
        ASSERT_EQ(value, offset_at(done++, shape, strides)) << to_text(own) << to_text(shape);
    }
  }
}

}  // namespace
}  // namespace opconform::oracles
