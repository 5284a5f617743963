// Elementwise ops and activations: right values pass, and plausible wrong ones do not.
#include <gtest/gtest.h>

#include "framework/core/lanes.hpp"
#include "framework/core/random.hpp"
#include "oracles/output.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::call_of;
using testing::outcome_of;
using testing::row;
using testing::tensor;

constexpr Number inf = infinity;
constexpr Number nan = not_a_number;
constexpr Number least_int64 = -0x1p63L;

struct Example {
  const char* op;
  DType dtype;
  std::vector<Number> operands;
  Number right;
  Number wrong;
  NamedValues attributes;
};

void check(const std::vector<Example>& examples) {
  for (const auto& [op, dtype, operands, right, wrong, attributes] : examples) {
    std::vector<Tensor> inputs;
    inputs.reserve(operands.size());
    for (const Number operand : operands) inputs.push_back(Tensor::scalar(dtype, operand));
    const Case call = call_of(op, inputs, attributes);
    const DType result = testing::ideal_of(call).dtype();
    SCOPED_TRACE(std::string(op) + " of " + std::to_string(operands[0]));
    EXPECT_EQ(outcome_of(call, Tensor::scalar(result, right)), "passed");
    EXPECT_NE(outcome_of(call, Tensor::scalar(result, wrong)), "passed");
  }
}

TEST(Elementwise, IntegersAreExactAtEveryWidth) {
  check({{"sub", int64, {0x1p53L + 1, 1}, 0x1p53L, 0x1p53L - 1},
         {"div", int32, {-7, 2}, -3, -4},
         {"floor_divide", int32, {-7, 2}, -4, -3},
         {"mod", int32, {-7, 2}, 1, -1},
         {"mod", int32, {-7, 2}, -1, 1, {{"fmod", int64_t{1}}}},
         {"pow", int64, {3, 39}, 4052555153018976267.0L, 4052555153018976256.0L},
         {"pow", int64, {-1, 0x1p63L - 1}, -1, 1},
         {"max", int64, {0x1p31, 1, -5}, 0x1p31, 1},
         {"min", uint64, {0x1p63L, 1}, 1, 0x1p63L},
         {"clip", int64, {0x1p31, 0, 10}, 10, 0},
         {"clip", int8, {5, 9, 2}, 2, 9},
         {"sign", int64, {0x1p31}, 1, -1},
         {"less", int64, {least_int64, least_int64 + 1}, 1, 0},
         {"bitwise_not", uint8, {5}, 250, 5},
         {"bit_shift", uint8, {0x81, 1}, 2, 0xFF, {{"direction", "LEFT"}}}});
}

TEST(Elementwise, SpecialValuesFollowTheStandards) {
  check({{"abs", float32, {-0.0}, 0.0, -0.0},
         {"sub", float32, {-0.0, 0.0}, -0.0, 0.0},
         {"sin", float64, {-0.0}, -0.0, 0.0},
         {"exp", float32, {0}, 1, 1 + 0x1p-23},
         {"log", float16, {-1}, nan, -inf},
         {"round", float32, {2.5}, 2, 3},
         {"pow", float32, {-1, nan}, nan, 1},
         {"pow", float32, {-1, inf}, 1, nan},
         {"pow", float64, {-inf, least_int64}, 0, inf},
         {"hypot", float32, {inf, nan}, inf, nan},
         {"atan2", float32, {-0.0, 1}, -0.0, 0.0},
         {"copysign", float16, {2, -0.0}, -2, 2},
         {"logaddexp", float32, {-inf, -inf}, -inf, nan},
         {"mod", float32, {0x1p127, 0x1p-20}, 0, nan, {{"fmod", int64_t{1}}}},
         {"remainder", float32, {-1, 3}, 2, -1},
         {"equal", float32, {nan, nan}, 0, 1},
         {"isinf", float32, {-inf}, 0, 1, {{"detect_negative", int64_t{0}}}},
         {"sum", float32, {inf, -inf, 1}, nan, inf},
         {"gelu", float32, {inf}, inf, nan}});
}

// The right values are from Python's math module.
TEST(Activations, AreHeldToTheirFormulas) {
  check({{"sigmoid", float32, {1}, 0.7310585786300049, 0.731062},
         {"softplus", float32, {1}, 1.3132616875182228, 1.31327},
         {"softplus", float32, {100}, 100, inf},
         {"gelu", float32, {1}, 0.8413447460685429, 0.8411919906082768},
         {"gelu", float32, {1}, 0.8411919906082768, 0.8413447460685429, {{"approximate", "tanh"}}},
         {"mish", float64, {1}, 0.8650983882673103, 0.86509838826},
         {"elu", float32, {-1}, -1.2642411176571153, -0.6321205588285577, {{"alpha", 2.0}}},
         {"selu", float32, {1}, 1.0507009873554805, 1.0507},
         {"hard_swish", float32, {1}, 2.0 / 3, 0.7},
         {"shrink", float32, {-2}, -1, -3, {{"bias", 1.0}}},
         {"thresholded_relu", float32, {1}, 0, 1},
         {"prelu", float32, {-2, 0.25}, -0.5, -2}});
}

TEST(Elementwise, OneWrongElementShowsAmongManyOfTheSameInput) {
  for (const DType dtype : {float16, float32, float64}) {
    const Case call = call_of("exp", {row(dtype, std::vector<Number>(1000, 1))});
    Tensor got = testing::ideal_of(call);
    EXPECT_EQ(testing::verdict_on(call, got).accuracy.judged_elements, 1000);
    got.set(700, got.number(700) + 4 * info(dtype).format.ulp(got.number(700)));
    const engine::Verdict verdict = testing::verdict_on(call, got);
    ASSERT_EQ(verdict.wrong.size(), 1);
    EXPECT_EQ(verdict.wrong[0].index, 700);
  }
}

TEST(Elementwise, OperandsBroadcastAcrossBlocks) {
  std::vector<Number> counting(300);
  for (size_t i = 0; i < counting.size(); ++i) counting[i] = static_cast<Number>(i);
  const Tensor sums = testing::ideal_of(
      call_of("add", {tensor(int16, {3, 1}, {0, 300, 600}), row(int16, counting)}));
  ASSERT_EQ(sums.shape(), (Shape{3, 300}));
  for (int64_t i = 0; i < sums.size(); ++i) ASSERT_EQ(sums.number(i), i);
}

TEST(Output, TheShortcutChangesNoVerdictAndNoFigure) {
  Random random(1);
  for (const DType dtype : {float16, bfloat16, float32, float64}) {
    const FloatFormat& format = info(dtype).format;
    for (int trial = 0; trial < 200; ++trial) {
      Tensor got(dtype, {50});
      oracles::Output quick(got, {});
      oracles::Output full(got, {});
      for (int64_t i = 0; i < got.size(); ++i) {
        const auto exponent =
            random.between(std::ilogb(format.min_subnormal()), std::ilogb(format.max) + 1);
        const Number fraction = random.among({1.0L, 1 - 0x1p-60L, 1.0L + random.unit()});
        const oracles::Near<Number> near{
            random.sign() * std::ldexp(fraction, static_cast<int>(exponent)), 2};
        got.set(i, near.exact + format.ulp(near.exact) * random.uniform(-1, 1) * (trial % 4));
        if (!quick.settles(got.real(i), near)) quick.expect(i, near.acceptable(format));
        full.expect(i, near.acceptable(format));
      }
      const oracles::Comparison a = quick.finish();
      const oracles::Comparison b = full.finish();
      ASSERT_EQ(a.wrong_count, b.wrong_count);
      ASSERT_EQ(a.accuracy.judged_elements, b.accuracy.judged_elements);
      ASSERT_NEAR(a.accuracy.worst_ulps, b.accuracy.worst_ulps, 1e-9);
    }
  }
}

TEST(Lanes, ManyAtOnceAreAsOneAtATime) {
  Random random(2);
  std::vector<double> values(500);
  for (double& value : values)
    value = std::ldexp(random.uniform(-1, 1), static_cast<int>(random.between(-30, 20)));
  for (const DType dtype :
       {float16, bfloat16, float32, float64, float8_e5m2, int8, uint16, int64}) {
    Tensor many(dtype, {500});
    Tensor single(dtype, {500});
    store_lanes(many, 0, values);
    std::vector<double> reals(500);
    std::vector<Int128> integers(500);
    is_float(dtype) ? load_lanes(many, 0, std::span(reals))
                    : load_lanes(many, 0, std::span(integers));
    for (int64_t lane = 0; lane < 500; ++lane) {
      const auto i = static_cast<size_t>(lane);
      if (is_float(dtype)) {
        single.set_real(lane, values[i]);
        ASSERT_EQ(reals[i], single.real(lane));
      } else {
        single.set_integer(lane, static_cast<int64_t>(values[i]));
        ASSERT_TRUE(integers[i] == single.integer(lane));
      }
    }
    EXPECT_EQ(many, single) << name(dtype);
  }
}

}  // namespace
}  // namespace opconform
