// Right values for calls worked out from each op's standard.
#include <gtest/gtest.h>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::assessment_of;
using testing::call_of;
using testing::outcome_of;
using testing::row;
using testing::tensor;

std::string result(const Case& call) {
  const Tensor ideal = testing::ideal_of(call);
  return to_text(ideal.type()) + " " + values_text(ideal);
}

Case pad(const char* mode, Number before, Number after) {
  return call_of("pad", {row(int32, {1, 2, 3}), row(int64, {before, after})}, {{"mode", mode}});
}

TEST(Pad, FillsEachMode) {
  EXPECT_EQ(result(pad("constant", 2, -1)), "int32[4] [0, 0, 1, 2]");
  EXPECT_EQ(result(pad("edge", 1, 2)), "int32[6] [1, 1, 2, 3, 3, 3]");
  EXPECT_EQ(result(pad("reflect", 5, 1)), "int32[9] [2, 1, 2, 3, 2, 1, 2, 3, 2]");
  EXPECT_EQ(result(pad("wrap", 5, 0)), "int32[8] [2, 3, 1, 2, 3, 1, 2, 3]");
}

TEST(Pad, TakesBeginsThenEndsForTheListedAxes) {
  const Tensor data = tensor(int32, {2, 2}, {1, 2, 3, 4});
  EXPECT_EQ(result(call_of("pad", {data, row(int64, {1, 0, 0, -1}), Tensor::scalar(int32, 9),
                                   row(int32, {-1, 0})})),
            "int32[1,3] [9, 1, 2]");
}

TEST(Pad, LeavesOpenWhetherCroppingComesFirst) {
  const Case mixed = pad("wrap", -1, 1);
  EXPECT_EQ(assessment_of(mixed).signature.standing, spec::Standing::unsettled);
  EXPECT_EQ(outcome_of(mixed, row(int32, {2, 3, 1})), "passed");
  EXPECT_EQ(outcome_of(mixed, row(int32, {2, 3, 2})), "passed");
  EXPECT_EQ(outcome_of(mixed, row(int32, {1, 3, 2})), "wrong_value");
  EXPECT_EQ(assessment_of(pad("constant", -2, -2)).broken->id, "C5");
}

TEST(Pad3d, PairsRunFromWidthOutwardInEveryFormat) {
  const auto shape = [](const char* format, const std::vector<Number>& pads) {
    const Tensor x(float32, Shape(std::string_view(format).size(), 1));
    return to_text(
        testing::ideal_of(call_of("pad3d", {x, row(int32, pads)}, {{"data_format", format}}))
            .shape());
  };
  EXPECT_EQ(shape("NCL", {1, 0}), "[1,1,2]");
  EXPECT_EQ(shape("NLC", {1, 0}), "[1,2,1]");
  EXPECT_EQ(shape("NCHW", {1, 0, 0, 2}), "[1,1,3,2]");
  EXPECT_EQ(shape("NHWC", {1, 0, 0, 2}), "[1,3,2,1]");
  EXPECT_EQ(shape("NCDHW", {1, 0, 0, 2, 1, 2}), "[1,1,4,3,2]");
  EXPECT_EQ(shape("NDHWC", {1, 0, 0, 2, 1, 2}), "[1,4,3,2,1]");
}

TEST(Pad3d, IndexesTheUncroppedInputAndLimitsReflection) {
  const auto call = [](const char* mode, Number before, Number after) {
    return call_of("pad3d", {tensor(int32, {1, 1, 3}, {1, 2, 3}), row(int32, {before, after})},
                   {{"data_format", "NCL"}, {"mode", mode}});
  };
  EXPECT_EQ(result(call("circular", -1, 2)), "int32[1,1,4] [2, 3, 1, 2]");
  EXPECT_EQ(assessment_of(call("reflect", 2, 2)).broken, nullptr);
  EXPECT_NE(assessment_of(call("reflect", 3, 0)).broken, nullptr);
}

Case range(const char* op, DType dtype, const std::vector<Number>& arguments,
           NamedValues attributes = {}) {
  std::vector<Tensor> scalars;
  scalars.reserve(arguments.size());
  for (const Number value : arguments) scalars.push_back(Tensor::scalar(dtype, value));
  return call_of(op, scalars, std::move(attributes));
}

TEST(Arange, CountsExactly) {
  EXPECT_EQ(result(range("arange", int32, {10, 4, -2})), "int32[3] [10, 8, 6]");
  EXPECT_EQ(result(range("arange", int32, {0, 10, -1})), "int32[0] []");
  EXPECT_EQ(result(range("arange", int64, {0, 0x1p60L + 1, 0x1p59L})),
            "int64[3] [0, 576460752303423488, 1152921504606846976]");
  EXPECT_EQ(result(range("arange", int64, {INT64_MIN, INT64_MAX, INT64_MAX})),
            "int64[3] [-9223372036854775808, -1, 9223372036854775806]");
}

TEST(Arange, AcceptsEitherRoundingOfItsLengthButNoStall) {
  const spec::Signature signature =
      assessment_of(range("arange", float32, {0, 1.005, 0.005})).signature;
  EXPECT_EQ(signature.outputs[0].shape, Shape{202});
  EXPECT_EQ(signature.alternatives, std::vector<Shape>{{201}});
  const Case stalls = range("arange", float32, {0x1p24, 0x1p24 + 6, 1});
  EXPECT_EQ(outcome_of(stalls, row(float32, {0x1p24, 0x1p24, 0x1p24 + 2, 0x1p24 + 4, 0x1p24 + 4,
                                             0x1p24 + 4})),
            "passed");
  EXPECT_EQ(outcome_of(stalls, row(float32, std::vector<Number>(6, 0x1p24))), "wrong_value");
}

TEST(PaddleArange, InfersArgumentsAndDtype) {
  EXPECT_EQ(result(range("paddle_arange", int32, {3})), "int64[3] [0, 1, 2]");
  EXPECT_EQ(result(range("paddle_arange", float64, {0.5})), "float32[1] [0]");
  EXPECT_EQ(result(range("paddle_arange", float32, {0.5, 1})), "float32[1] [0.5]");
  EXPECT_EQ(result(range("paddle_arange", float32, {0, 3, 1}, {{"dtype", "int64"}})),
            "int64[3] [0, 1, 2]");
  EXPECT_EQ(result(range("paddle_arange", int64, {0, -9007199254740994.0L, -9007199254740993.0L})),
            "int64[2] [0, -9007199254740993]");
  EXPECT_EQ(testing::ideal_of(range("paddle_arange", float64, {0, 1.005, 0.005})).size(), 201);
  EXPECT_NE(assessment_of(range("paddle_arange", float32, {not_a_number, 1})).broken, nullptr);
}

TEST(Cast, WrapsIntegersTruncatesFloatsAndRoundsOnce) {
  const auto cast = [](DType from, const std::vector<Number>& values, const char* to) {
    return call_of("cast", {row(from, values)}, {{"to", to}});
  };
  EXPECT_EQ(result(cast(int16, {200, -1}, "int8")), "int8[2] [-56, -1]");
  EXPECT_EQ(result(cast(int8, {-1}, "uint64")), "uint64[1] [18446744073709551615]");
  EXPECT_EQ(result(cast(float32, {-1.9, 2.9}, "int32")), "int32[2] [-1, 2]");
  EXPECT_EQ(result(cast(float32, {-0.0, not_a_number}, "bool")), "bool[2] [0, 1]");
  EXPECT_EQ(result(cast(int32, {0x1010001}, "bfloat16")), "bfloat16[1] [16908288]");
  EXPECT_EQ(outcome_of(cast(float32, {not_a_number, 3e9}, "int32"), row(int32, {5, 6})), "passed");
}

TEST(Reductions, FollowAxesAndEmptySlices) {
  const Tensor data = tensor(int32, {2, 2}, {1, 2, 3, 4});
  EXPECT_EQ(result(call_of("reduce_sum", {data})), "int32[1,1] [10]");
  EXPECT_EQ(result(call_of("reduce_sum", {data, row(int64, {-2})}, {{"keepdims", 0}})),
            "int32[2] [4, 6]");
  EXPECT_EQ(result(call_of("reduce_sum", {data}, {{"noop_with_empty_axes", 1}})),
            "int32[2,2] [1, 2, 3, 4]");
  EXPECT_EQ(result(call_of("reduce_max", {row(float32, {})})), "float32[1] [-inf]");
  EXPECT_EQ(result(call_of("reduce_max", {row(int8, {})})), "int8[1] [-128]");
  EXPECT_EQ(outcome_of(call_of("reduce_max", {row(float32, {1, not_a_number})}), row(float32, {1})),
            "passed");
}

TEST(Matmul, PromotesVectorsAndBroadcastsBatches) {
  EXPECT_EQ(
      result(call_of("matmul", {tensor(int32, {2, 1, 2}, {1, 2, 3, 4}), row(int32, {10, 1})})),
      "int32[2,1] [12, 34]");
  EXPECT_EQ(result(call_of("matmul", {Tensor(int32, {1, 2, 2}), Tensor(int32, {0, 2, 2})})),
            "int32[0,2,2] []");
  EXPECT_EQ(result(call_of("matmul", {Tensor(int32, {1, 0}), Tensor(int32, {0, 2})})),
            "int32[1,2] [0, 0]");
}

TEST(Div, TruncatesAndKnowsWhatTraps) {
  const auto div = [](Number a, Number b) {
    return call_of("div", {row(int32, {a}), row(int32, {b})});
  };
  EXPECT_EQ(result(div(-7, 2)), "int32[1] [-3]");
  EXPECT_FALSE(assessment_of(div(7, -1)).needs_validation());
  EXPECT_TRUE(assessment_of(div(INT32_MIN, -1)).needs_validation());
  EXPECT_TRUE(assessment_of(div(1, 0)).needs_validation());
}

TEST(Catalog, MatchesNamesLoosely) {
  EXPECT_EQ(testing::catalog().named("MatMul").name, "matmul");
  EXPECT_EQ(testing::catalog().named("Range").name, "arange");
  EXPECT_EQ(testing::catalog().select({"Reduce*"}).size(), 10);
  EXPECT_THROW(testing::catalog().select({"matmull"}), InputError);
}

}  // namespace
}  // namespace opconform
