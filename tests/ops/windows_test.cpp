// Right values for convolutions, pools, Resize and the products, worked out from ONNX's text.
#include <gtest/gtest.h>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using spec::Standing;
using testing::assessment_of;
using testing::call_of;
using testing::outcome_of;
using testing::row;
using testing::tensor;
using Values = std::vector<Number>;

/// One image of one channel.
Tensor line(const Values& values, DType dtype = float32) {
  return tensor(dtype, {1, 1, std::ssize(values)}, values);
}
Standing standing_of(const Case& call) { return assessment_of(call).signature.standing; }
std::string broken_rule(const Case& call) {
  const spec::Rule* rule = assessment_of(call).broken;
  return rule != nullptr ? rule->id : "none";
}

/// These values pass, and with any one of them a whole step off they do not.
void expect_only(const Case& call, const Tensor& right) {
  EXPECT_EQ(outcome_of(call, right), "passed") << values_text(testing::ideal_of(call));
  for (int64_t i = 0; i < right.size(); ++i) {
    Tensor wrong = right;
    wrong.set(i, right.number(i) + (right.number(i) > 0 ? -1 : 1));
    EXPECT_EQ(outcome_of(call, wrong), "wrong_value") << values_text(wrong);
  }
}

TEST(Conv, PadsStridesAndDilates) {
  const auto conv = [](NamedValues attributes) {
    return call_of("conv", {line({1, 2, 3, 4}), line({1, 10})}, std::move(attributes));
  };
  expect_only(conv({}), line({21, 32, 43}));
  expect_only(conv({{"auto_pad", "SAME_UPPER"}}), line({21, 32, 43, 4}));
  expect_only(conv({{"auto_pad", "SAME_LOWER"}}), line({10, 21, 32, 43}));
  expect_only(conv({{"dilations", Shape{2}}, {"pads", Shape{1, 0}}, {"strides", Shape{2}}}),
              line({20, 42}));
}

TEST(Conv, KeepsGroupsApartAndChecksTheBias) {
  const auto conv = [](const Values& bias) {
    return call_of("conv",
                   {tensor(float32, {1, 2, 1}, {1, 10}), tensor(float32, {4, 1, 1}, {1, 2, 3, 4}),
                    row(float32, bias)},
                   {{"group", int64_t{2}}});
  };
  expect_only(conv({0, 0, 0, 5}), tensor(float32, {1, 4, 1}, {1, 2, 30, 45}));
  EXPECT_EQ(broken_rule(conv({0, 0, 0, 0, 0})), "C7");
}

TEST(Conv, LetsNeighboursLeakOnlyUnderFastConvolution) {
  const Case call = call_of("conv", {line({0, 0, 0, 1000}), line({1, 1, 1})});
  EXPECT_EQ(outcome_of(call, line({1e-4, 1000})), "inaccurate fast_convolution");
  EXPECT_EQ(outcome_of(call, line({1e-4, 1000}), {.fast_convolution = true}), "passed");
  EXPECT_EQ(outcome_of(call, line({1, 1000}), {.fast_convolution = true}), "wrong_value");
}

TEST(ConvTranspose, SpreadsAndCuts) {
  const auto spread = [](NamedValues attributes) {
    attributes.push_back({"strides", Shape{2}});
    return call_of("conv_transpose", {line({1, 10}), line({1, 2, 3})}, std::move(attributes));
  };
  expect_only(spread({{"output_padding", Shape{1}}}), line({1, 2, 13, 20, 30, 0}));
  expect_only(spread({{"output_shape", Shape{4}}}), line({2, 13, 20, 30}));
  expect_only(spread({{"auto_pad", "SAME_UPPER"}}), line({1, 2, 13, 20}));
}

TEST(Pools, CountOnlyWhatLiesOnTheInputOrItsPads) {
  const auto average = [](int64_t counts_pads) {
    return call_of("average_pool", {line({1, 2, 3, 4})},
                   {{"kernel_shape", Shape{3}},
                    {"strides", Shape{2}},
                    {"pads", Shape{1, 1}},
                    {"ceil_mode", int64_t{1}},
                    {"count_include_pad", counts_pads}});
  };
  expect_only(average(0), line({1.5, 3, 4}));
  expect_only(average(1), line({1, 3, 2}));
  expect_only(call_of("lp_pool", {line({3, -4, 12, 5})},
                      {{"kernel_shape", Shape{2}}, {"strides", Shape{2}}}),
              line({5, 13}));
  expect_only(call_of("global_lp_pool", {line({3, -4})}, {{"p", int64_t{1}}}), line({7}));
  expect_only(call_of("global_average_pool", {tensor(float32, {1, 2, 2}, {1, 3, 5, 9})}),
              tensor(float32, {1, 2, 1}, {2, 7}));
}

TEST(Pools, HaveNoWindowWhereTheKernelDoesNotFit) {
  const Case call =
      call_of("max_pool", {line({1, 2})}, {{"kernel_shape", Shape{3}}, {"strides", Shape{2}}});
  EXPECT_EQ(outcome_of(call, line({})), "passed");
  EXPECT_EQ(outcome_of(call, line({2})), "wrong_shape");
  EXPECT_EQ(standing_of(call), Standing::unsettled);
}

TEST(MaxPool, KeepsMinusInfinityAndTakesAnyOfEqualMaxima) {
  const Case endless = call_of("global_max_pool", {line({-infinity})});
  EXPECT_EQ(outcome_of(endless, line({-infinity})), "passed");
  EXPECT_EQ(outcome_of(endless, line({-float32_format.max})), "wrong_value");

  Case call = call_of("max_pool", {tensor(float32, {1, 2, 3}, {0, 1, 0, 7, 2, 7})},
                      {{"kernel_shape", Shape{3}}});
  call.outputs = 2;
  const auto passes = [&](Number second) {
    const engine::Reply reply{
        .outputs = {tensor(float32, {1, 2, 1}, {1, 7}), tensor(int64, {1, 2, 1}, {1, second})}};
    return !engine::judge(spec::Call(testing::catalog().named("max_pool"), call),
                          assessment_of(call), reply)
                .failure;
  };
  EXPECT_TRUE(passes(3) && passes(5));
  EXPECT_FALSE(passes(4) || passes(0));
}

Case resized(const Tensor& x, const Tensor& target, NamedValues attributes,
             const Values& roi = {}) {
  const bool by_sizes = target.dtype() == int64;
  std::vector<Tensor> inputs{x, row(float32, roi), by_sizes ? row(float32, {}) : target};
  if (by_sizes) inputs.push_back(target);
  return call_of("resize", inputs, std::move(attributes));
}

TEST(Resize, PlacesEachTransform) {
  const auto linear = [](const char* transform) {
    return resized(row(float32, {0, 12}), row(int64, {4}),
                   {{"mode", "linear"}, {"coordinate_transformation_mode", transform}}, {0.5, 2});
  };
  expect_only(linear("half_pixel"), row(float32, {0, 3, 9, 12}));
  expect_only(linear("asymmetric"), row(float32, {0, 6, 12, 12}));
  expect_only(linear("align_corners"), row(float32, {0, 4, 8, 12}));
  expect_only(linear("tf_crop_and_resize"), row(float32, {6, 12, 0, 0}));
}

TEST(Resize, WeighsByTheCubicAndTheStretchedTent) {
  expect_only(resized(row(float32, {0, 0, 32, 0, 0, 0}), row(int64, {3}), {{"mode", "cubic"}}),
              row(float32, {-3, 19, 0}));
  const auto smoothed = [](int64_t excludes) {
    return resized(row(float32, {56, 0, 0, 0}), row(int64, {2}),
                   {{"mode", "linear"}, {"antialias", int64_t{1}}, {"exclude_outside", excludes}});
  };
  expect_only(smoothed(0), row(float32, {28, 0}));
  expect_only(smoothed(1), row(float32, {24, 0}));
}

TEST(Resize, LetsNaNSpreadFromWhereRoundingEndsTheWindow) {
  const auto outcome = [](Number scale) {
    return outcome_of(
        resized(tensor(float32, {4, 3}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, not_a_number}),
                row(float32, {scale, 1}),
                {{"mode", "linear"},
                 {"antialias", int64_t{1}},
                 {"coordinate_transformation_mode", "asymmetric"}}),
        tensor(float32, {1, 3}, {0, 0, not_a_number}));
  };
  // This is just above 1 / 3, and its inverse is 3 in float32.
  EXPECT_EQ(outcome(0.33333334), "passed");
  EXPECT_EQ(outcome(0.334), "wrong_value");
}

TEST(Resize, HoldsAnExactTieToNearestMode) {
  const auto nearest = [](const char* mode) {
    return resized(row(int32, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}), row(int64, {3}),
                   {{"nearest_mode", mode}});
  };
  expect_only(nearest("round_prefer_floor"), row(int32, {1, 4, 8}));
  expect_only(nearest("round_prefer_ceil"), row(int32, {1, 5, 8}));
  expect_only(nearest("floor"), row(int32, {1, 4, 7}));
}

TEST(Resize, TakesEitherScaleButNoMixture) {
  const Case call =
      resized(row(float32, {0, 10, 20, 30, 40}), row(float32, {0.5}), {{"mode", "linear"}});
  EXPECT_EQ(outcome_of(call, row(float32, {5, 25})), "passed");
  EXPECT_EQ(outcome_of(call, row(float32, {7.5, 32.5})), "passed");
  EXPECT_EQ(outcome_of(call, row(float32, {5, 32.5})), "wrong_value");
  // The float32 nearest to 0.7 is below it, and its product with 10 rounds up to 7.
  const Case rounded = resized(Tensor(float32, {10}), row(float32, {0.7}), {});
  EXPECT_EQ(outcome_of(rounded, Tensor(float32, {6})), "passed");
  EXPECT_EQ(outcome_of(rounded, Tensor(float32, {7})), "passed");
  EXPECT_EQ(outcome_of(rounded, Tensor(float32, {8})), "wrong_shape");
}

TEST(Resize, RoundsIntegersEitherWay) {
  const Case call = resized(row(uint8, {10, 13}), row(int64, {1}), {{"mode", "linear"}});
  for (const Number got : {10, 11, 12, 13})
    EXPECT_EQ(outcome_of(call, row(uint8, {got})),
              got == 11 || got == 12 ? "passed" : "wrong_value");
}

TEST(Gemm, ScalesAndTransposes) {
  const Tensor a = tensor(float32, {2, 1}, {1, 2});
  const Tensor b = tensor(float32, {2, 2}, {1, 2, 10, 20});
  expect_only(call_of("gemm", {a, b, row(float32, {2, 4})},
                      {{"transA", int64_t{1}}, {"alpha", 2.0}, {"beta", 0.5}}),
              tensor(float32, {1, 2}, {43, 86}));
  const Case skips = call_of("gemm", {a, b, row(float32, {not_a_number})},
                             {{"transA", int64_t{1}}, {"beta", 0.0}});
  EXPECT_EQ(outcome_of(skips, tensor(float32, {1, 2}, {21, not_a_number})), "passed");
  EXPECT_EQ(outcome_of(skips, tensor(float32, {1, 2}, {21, 0})), "wrong_value");
}

TEST(Einsum, ReadsEachFormOfEquation) {
  const Tensor m = tensor(int32, {2, 2}, {1, 2, 3, 4});
  const Tensor v = row(int32, {1, 10});
  const auto einsum = [](const char* equation, const std::vector<Tensor>& inputs) {
    return call_of("einsum", inputs, {{"equation", equation}});
  };
  expect_only(einsum("ba", {m}), tensor(int32, {2, 2}, {1, 3, 2, 4}));
  expect_only(einsum("ii", {m}), Tensor::scalar(int32, 5));
  expect_only(einsum("ii -> i", {m}), row(int32, {1, 4}));
  expect_only(einsum("i,ij,j", {v, m, v}), Tensor::scalar(int32, 451));
  expect_only(einsum("i...,...i", {m, tensor(int32, {1, 2}, {1, 10})}), row(int32, {31, 42}));
  EXPECT_EQ(broken_rule(einsum("ij->k", {m})), "C6");
  EXPECT_EQ(broken_rule(einsum("i,i", {v, row(int32, {1, 2, 3})})), "C5");
  EXPECT_THROW(einsum("i.j", {m}), InputError);
  EXPECT_EQ(standing_of(einsum("i,i", {v, row(int32, {1})})), Standing::unsettled);
}

TEST(Einsum, MayStoreOnlyWhatItContractsInPairs) {
  const Tensor one = row(float16, {1, 1, 1});
  const Tensor terms = row(float16, {2048, 1, -2048});
  EXPECT_EQ(outcome_of(call_of("einsum", {terms, one, one}, {{"equation", "i,i,i"}}),
                       Tensor::scalar(float16, 0)),
            "passed");
  EXPECT_NE(outcome_of(call_of("einsum", {terms, one}, {{"equation", "i,i"}}),
                       Tensor::scalar(float16, 0)),
            "passed");
}

TEST(QuantizedProducts, TakeOffZeroPointsAndDoNotSaturateInBetween) {
  expect_only(call_of("matmul_integer", {row(uint8, {255, 255}), row(int8, {127, 127})}),
              Tensor::scalar(int32, 64770));
  expect_only(
      call_of("matmul_integer", {tensor(uint8, {2, 1}, {5, 5}), tensor(int8, {1, 2}, {3, 3}),
                                 row(uint8, {1, 2}), row(int8, {0, -1})}),
      tensor(int32, {2, 2}, {12, 16, 9, 12}));
  // A pad holds the zero point, and not 0.
  expect_only(
      call_of("conv_integer", {line({7}, uint8), line({1, 2}, int8), Tensor::scalar(uint8, 3)},
              {{"pads", Shape{1, 1}}}),
      line({8, 4}, int32));
}

TEST(QuantizedProducts, RoundAndSaturateTheResult) {
  const auto inputs = [](const Tensor& left, const Tensor& right) {
    const Tensor unit = Tensor::scalar(float32, 1);
    const Tensor zero = Tensor::scalar(int8, 0);
    return std::vector{
        left, unit, zero, right, unit, zero, Tensor::scalar(float32, 4), Tensor::scalar(int8, 101)};
  };
  expect_only(call_of("qlinear_matmul", inputs(tensor(int8, {3, 1}, {1, 3, 100}), row(int8, {2}))),
              row(int8, {101, 103, 127}));
  std::vector<Tensor> biased = inputs(line({1, 2}, int8), line({4}, int8));
  biased.push_back(row(int32, {-9}));
  expect_only(call_of("qlinear_conv", biased), line({100, 101}, int8));
}

}  // namespace
}  // namespace opconform
