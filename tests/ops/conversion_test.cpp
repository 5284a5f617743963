// Right values for casts and quantization, worked out from ONNX's text and the dtypes' layouts.
#include <gtest/gtest.h>

#include "framework/core/text.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::call_of;
using testing::outcome_of;
using testing::row;
using testing::tensor;

const Number nan = not_a_number;

/// The case's right result passes, and no longer does if any one element has its `wrong` value.
void expect_only(const Case& call, const Tensor& right, const std::vector<Number>& wrong) {
  EXPECT_EQ(outcome_of(call, right), "passed") << values_text(testing::ideal_of(call));
  ASSERT_EQ(std::ssize(wrong), right.size());
  for (int64_t i = 0; i < right.size(); ++i) {
    Tensor spoilt = right;
    spoilt.set(i, wrong[static_cast<size_t>(i)]);
    EXPECT_NE(outcome_of(call, spoilt), "passed") << values_text(spoilt);
  }
}

Case cast(const Tensor& input, DType to, NamedValues attributes = {}) {
  attributes.push_back({"to", std::string(name(to))});
  return call_of("cast", {input}, attributes);
}

TEST(Cast, RoundsToNearestEvenInAFloat8AndSaturates) {
  // Between 16 and 32 the values of float8_e4m3fn are 2 apart; its least is 2^-9.
  const Tensor x = row(float32, {17, 19, 17.001, 0x1p-10, 0x1.8p-9, 465, -infinity, -0.0});
  expect_only(cast(x, float8_e4m3fn), row(float8_e4m3fn, {16, 20, 18, 0, 0x1p-8, 448, -448, -0.0}),
              {18, 18, 16, 0x1p-9, 0x1p-9, nan, nan, 0});
}

TEST(Cast, WithoutSaturationOverflowsAsEachFloat8Can) {
  const NamedValues off{{"saturate", int64_t{0}}};
  expect_only(cast(row(float32, {464, 465}), float8_e4m3fn, off), row(float8_e4m3fn, {448, nan}),
              {nan, 448});
  const Tensor x = row(float32, {61439, -61440});
  expect_only(cast(x, float8_e5m2, off), row(float8_e5m2, {57344, -infinity}), {infinity, -57344});
  expect_only(cast(x, float8_e5m2fnuz, off), row(float8_e5m2fnuz, {57344, nan}), {nan, -57344});
}

TEST(Cast, RoundsAnInt64Once) {
  // By way of a double, the final 1 is lost and the tie goes down.
  const Tensor x = row(int64, {0x1p60L + 0x1p52L + 1});
  expect_only(cast(x, bfloat16), row(bfloat16, {0x1p60 + 0x1p53}), {0x1p60});
}

TEST(Cast, ToAPowerOfTwoFollowsRoundMode) {
  const Tensor x = row(float32, {4, 5, 6});
  const auto powers = [](const std::vector<Number>& values) { return row(float8_e8m0fnu, values); };
  expect_only(cast(x, float8_e8m0fnu), powers({4, 8, 8}), {8, 4, 4});
  expect_only(cast(x, float8_e8m0fnu, {{"round_mode", "down"}}), powers({4, 4, 4}), {2, 8, 8});
  expect_only(cast(x, float8_e8m0fnu, {{"round_mode", "nearest"}}), powers({4, 4, 8}), {8, 8, 4});
  expect_only(cast(row(float32, {0, infinity}), float8_e8m0fnu), powers({0x1p-127, 0x1p127}),
              {nan, nan});
}

TEST(Cast, ToFewerThanEightBits) {
  expect_only(cast(row(int32, {9, -9, 16}), int4), row(int4, {-7, 7, 0}), {7, -8, 7});
  expect_only(cast(row(int4, {-1, 6}), uint2), row(uint2, {3, 2}), {0, 3});
  expect_only(cast(row(float32, {2.5, 5, 0.3, -100}), float4_e2m1fn),
              row(float4_e2m1fn, {2, 4, 0.5, -6}), {3, 6, 0, 6});
  const Case fraction = cast(row(float32, {2.75}), int4);
  expect_only(fraction, row(int4, {2}), {1});
  expect_only(fraction, row(int4, {3}), {4});
}

TEST(CastLike, TakesOnlyTheDtypeOfItsSecondInput) {
  expect_only(call_of("cast_like", {row(float32, {-2.9, 0.5}), Tensor(int8, {0, 3})}),
              row(int8, {-2, 0}), {-3, 1});
}

TEST(Bitcast, KeepsTheBitsAndTheWidth) {
  const Tensor x = row(float32, {1, -0.0});
  expect_only(call_of("bitcast", {x}, {{"to", "int32"}}), row(int32, {0x3F800000, -0x1p31}),
              {1, 0});
  expect_only(call_of("bitcast", {row(uint4, {7, 9})}, {{"to", "float4_e2m1fn"}}),
              row(float4_e2m1fn, {6, -0.5}), {4, 6});
  EXPECT_EQ(testing::assessment_of(call_of("bitcast", {x}, {{"to", "int16"}})).broken->id, "C1");
}

TEST(QuantizeLinear, RoundsTiesToEvenBeforeTheZeroPointAndSaturates) {
  const Case call =
      call_of("quantize_linear", {row(float32, {1, 3, -3.5, 600, -1e30}),
                                  Tensor::scalar(float32, 2), Tensor::scalar(int8, 1)});
  expect_only(call, row(int8, {1, 3, -1, 127, -128}), {2, 2, 0, 45, -127});
}

TEST(QuantizeLinear, MayGoEitherWayOnlyWithinRoundingOfATie) {
  // 0.35 / 0.1 is 3.49999989 exactly and 3.5 in float32.
  const auto quantize = [](Number x) {
    return call_of("quantize_linear", {row(float32, {x}), Tensor::scalar(float32, 0.1)});
  };
  expect_only(quantize(0.35), row(uint8, {3}), {2});
  expect_only(quantize(0.35), row(uint8, {4}), {5});
  expect_only(quantize(0.34999), row(uint8, {3}), {4});
}

TEST(QuantizeLinear, GivesEachPlaceOrBlockAlongTheAxisItsScale) {
  const Tensor x = tensor(float32, {2, 3}, {8, 8, 8, 8, 8, 8});
  expect_only(call_of("quantize_linear", {x, row(float32, {1, 2, 4})}),
              tensor(uint8, {2, 3}, {8, 4, 2, 8, 4, 2}), {4, 8, 4, 4, 2, 8});
  expect_only(call_of("quantize_linear", {x, tensor(float32, {2, 2}, {1, 2, 4, 8})},
                      {{"block_size", int64_t{2}}, {"output_dtype", "uint4"}}),
              tensor(uint4, {2, 3}, {8, 8, 4, 2, 2, 1}), {4, 4, 8, 4, 1, 2});
}

TEST(QuantizeLinear, ToAFloat8KeepsFractionsAndAddsTheZeroPoint) {
  expect_only(call_of("quantize_linear", {row(float32, {0.5, 1e6}), Tensor::scalar(float32, 2),
                                          Tensor::scalar(float8_e4m3fn, 1)}),
              row(float8_e4m3fn, {1.25, 448}), {0.25, nan});
}

TEST(DequantizeLinear, TakesBlocksAlongALeadingAxis) {
  const Case call =
      call_of("dequantize_linear",
              {tensor(int4, {3, 2}, {-8, 7, 1, 2, 3, 4}), tensor(float16, {2, 2}, {1, 2, 3, 0.5}),
               tensor(int4, {2, 2}, {7, 0, 1, -1})},
              {{"axis", int64_t{0}}, {"block_size", int64_t{2}}});
  expect_only(call, tensor(float16, {3, 2}, {-15, 14, -6, 4, 6, 2.5}), {1, 7, 0, 1.5, -4, 8});
}

TEST(DequantizeLinear, MayRoundALargeInt32First) {
  // 3 * (2^24 + 1) lies between float32's 3 * 2^24 and 3 * 2^24 + 4.
  const Case call =
      call_of("dequantize_linear", {row(int32, {0x1p24 + 1}), Tensor::scalar(float32, 3)});
  expect_only(call, row(float32, {0x3p24}), {0x3p24 - 4});
  expect_only(call, row(float32, {0x3p24 + 4}), {0x3p24 + 8});
}

TEST(DynamicQuantizeLinear, FitsTheRangeOfTheDataAndZero) {
  const auto passes = [](const std::vector<Number>& x, const std::vector<Number>& y, Number scale,
                         Number zero_point) {
    const Case call{
        .op = "dynamic_quantize_linear", .inputs = {Input{row(float32, x)}}, .outputs = 3};
    const engine::Reply reply{.outputs = {row(uint8, y), Tensor::scalar(float32, scale),
                                          Tensor::scalar(uint8, zero_point)}};
    return engine::judge({testing::catalog().named(call.op), call}, testing::assessment_of(call),
                         reply)
        .passed();
  };
  EXPECT_TRUE(passes({-10, 5, 500}, {0, 7, 255}, 2, 5));
  EXPECT_FALSE(passes({-10, 5, 500}, {0, 8, 255}, 2, 5));
  EXPECT_FALSE(passes({-10, 5, 500}, {1, 8, 255}, 2, 6));
  EXPECT_TRUE(passes({255, 510}, {128, 255}, 2, 0));
  EXPECT_FALSE(passes({255, 510}, {255, 255}, 1, 0));
}

}  // namespace
}  // namespace opconform
