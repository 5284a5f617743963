// The ops that move, index, reshape and create tensors: right values worked out from each standard.
#include <gtest/gtest.h>

#include "framework/core/text.hpp"
#include "framework/spec/normalize.hpp"
#include "oracles/copies.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::assessment_of;
using testing::call_of;
using testing::catalog;
using testing::outcome_of;
using testing::row;
using testing::tensor;
using List = std::vector<int64_t>;
using Tensors = std::vector<Tensor>;

constexpr Number nan = not_a_number;

/// 0, 1, 2 and so on.
Tensor counting(const Shape& shape) {
  Tensor result(int32, shape);
  for (int64_t i = 0; i < result.size(); ++i) result.set_integer(i, i);
  return result;
}

Tensor list(const List& values) { return Tensor::list(int64, values); }
Tensor scalar(Number value) { return Tensor::scalar(int64, value); }

Case with_outputs(int count, const std::string& op, const Tensors& inputs,
                  NamedValues attributes = {}) {
  Case call{.op = op, .attributes = std::move(attributes), .outputs = count};
  for (const Tensor& input : inputs) call.inputs.emplace_back(Input{input});
  spec::normalize(catalog(), call);
  return call;
}

bool passes(const Case& call, const Tensors& outputs) {
  return engine::judge({catalog().named(call.op), call}, assessment_of(call), {.outputs = outputs})
      .passed();
}

/// These outputs pass, and with any one element changed they do not.
void expect_only(const Case& call, const Tensors& right) {
  SCOPED_TRACE(spec::describe_call(catalog().named(call.op), call));
  EXPECT_TRUE(passes(call, right)) << values_text(testing::ideal_of(call));
  for (size_t output = 0; output < right.size(); ++output) {
    for (int64_t i = 0; i < right[output].size(); ++i) {
      Tensors wrong = right;
      wrong[output].set(i, right[output].number(i) == 1 ? 0 : 1);
      EXPECT_FALSE(passes(call, wrong)) << "output " << output << ", element " << i;
    }
  }
}

void expect_ints(const Case& call, const Shape& shape, const std::vector<Number>& values) {
  expect_only(call, {tensor(int32, shape, values)});
}

std::string broken_rule(const Case& call) {
  const spec::Rule* rule = assessment_of(call).broken;
  return rule != nullptr ? rule->id : "none";
}

TEST(Copies, FindOneWrongElementWhereverTheRunsAreCut) {
  const Tensor source = counting({3000});
  for (const int64_t wrong : {0, 511, 512, 700, 2999}) {
    Tensor got = source;
    got.set(wrong, -1);
    oracles::Output output(got, {});
    oracles::Copies copies(output);
    for (int64_t i = 0; i < 600; ++i) copies.add(source, i);
    copies.add(source, 600, 2000);
    copies.unspecified(100);
    for (int64_t i = 2700; i < 3000; i += 3) copies.add(source, i, 3);
    const oracles::Comparison comparison = output.finish();
    EXPECT_EQ(comparison.accuracy.judged_elements, 2900);
    ASSERT_EQ(comparison.wrong_count, 1);
    EXPECT_EQ(comparison.wrong[0].index, wrong);
  }
}

TEST(Slice, ClampsAsOnnxSays) {
  const auto slice = [](int64_t start, int64_t end, int64_t step) {
    return call_of("slice", {counting({5}), list({start}), list({end}), list({-1}), list({step})});
  };
  expect_ints(slice(1, INT64_MAX, 2), {2}, {1, 3});
  expect_ints(slice(INT64_MAX, INT64_MIN, -2), {3}, {4, 2, 0});
  expect_ints(slice(-9, INT64_MIN, -1), {1}, {0});
  expect_ints(slice(3, INT64_MAX, -1), {0}, {});
  expect_ints(slice(-1, 0, INT64_MIN), {1}, {4});
  EXPECT_EQ(broken_rule(slice(0, 1, 0)), "C5");
}

TEST(Movement, ReordersWholeAxes) {
  const Tensor x = counting({2, 3});
  expect_ints(call_of("transpose", {x}), {3, 2}, {0, 3, 1, 4, 2, 5});
  expect_ints(call_of("flip", {x}, {{"axis", List{-1}}}), {2, 3}, {2, 1, 0, 5, 4, 3});
  expect_ints(call_of("roll", {x}, {{"shift", List{-8}}}), {2, 3}, {2, 3, 4, 5, 0, 1});
  expect_ints(call_of("roll", {x}, {{"shift", List{1}}, {"axis", List{0, 1}}}), {2, 3},
              {5, 3, 4, 2, 0, 1});
  expect_ints(call_of("tile", {counting({2, 1}), list({2, 2})}), {4, 2}, {0, 0, 1, 1, 0, 0, 1, 1});
  expect_ints(call_of("expand", {counting({2, 1}), list({2, 1, 2})}), {2, 2, 2},
              {0, 0, 1, 1, 0, 0, 1, 1});
  expect_ints(call_of("concat", {x, counting({2, 0}), counting({2, 1})}, {{"axis", -1}}), {2, 4},
              {0, 1, 2, 0, 3, 4, 5, 1});
}

TEST(Movement, MovesBlocksBetweenDepthAndSpace) {
  const auto to_space = [](const char* mode) {
    return call_of("depth_to_space", {counting({1, 8, 1, 1})}, {{"blocksize", 2}, {"mode", mode}});
  };
  expect_ints(to_space("DCR"), {1, 2, 2, 2}, {0, 2, 4, 6, 1, 3, 5, 7});
  expect_ints(to_space("CRD"), {1, 2, 2, 2}, {0, 1, 2, 3, 4, 5, 6, 7});
  expect_ints(call_of("space_to_depth", {counting({1, 2, 2, 2})}, {{"blocksize", 2}}), {1, 8, 1, 1},
              {0, 4, 1, 5, 2, 6, 3, 7});
}

TEST(CenterCropPad, PutsTheOddElementAtTheEnd) {
  expect_ints(call_of("center_crop_pad", {counting({5}), list({2})}), {2}, {1, 2});
  expect_ints(call_of("center_crop_pad", {row(int32, {7, 8}), list({5})}), {5}, {0, 7, 8, 0, 0});
}

TEST(Split, GivesTheLastPartWhatIsLeft) {
  const auto split = [](int parts) {
    return with_outputs(parts, "split", {counting({5})}, {{"num_outputs", parts}});
  };
  expect_only(split(3), {row(int32, {0, 1}), row(int32, {2, 3}), row(int32, {4})});
  EXPECT_EQ(assessment_of(split(4)).signature.standing, spec::Standing::trapping);
  EXPECT_EQ(broken_rule(with_outputs(2, "split", {counting({5}), list({-1, 6})})), "C4");
}

TEST(Diagonals, MayLieAnywhereInInt64) {
  const Tensor x = tensor(int32, {2, 3}, {2, 3, 4, 5, 6, 7});
  expect_ints(call_of("trilu", {x, scalar(1)}), {2, 3}, {0, 3, 4, 0, 0, 7});
  expect_ints(call_of("trilu", {x, scalar(-1)}, {{"upper", 0}}), {2, 3}, {0, 0, 0, 5, 0, 0});
  expect_ints(call_of("trilu", {x, scalar(INT64_MAX)}), {2, 3}, {0, 0, 0, 0, 0, 0});
  expect_only(call_of("trilu", {x, scalar(INT64_MIN)}), {x});
  expect_ints(call_of("eye_like", {x}, {{"k", 2}}), {2, 3}, {0, 0, 1, 0, 0, 0});
}

TEST(Shapes, FollowTheirArguments) {
  const Tensor x = counting({2, 1, 3});
  expect_only(call_of("reshape", {x, list({0, -1})}), {counting({2, 3})});
  expect_only(call_of("reshape", {counting({0, 3}), list({3, 0})}, {{"allowzero", 1}}),
              {counting({3, 0})});
  EXPECT_EQ(broken_rule(call_of("reshape", {counting({0, 3}), list({3, 0})})), "C5");
  expect_only(call_of("flatten", {x}, {{"axis", 3}}), {counting({6, 1})});
  expect_only(call_of("squeeze", {x}), {counting({2, 3})});
  expect_only(call_of("unsqueeze", {x, list({-1, 0})}), {counting({1, 2, 1, 3, 1})});
  expect_only(call_of("shape", {x}, {{"start", -2}, {"end", 9}}), {list({1, 3})});
  expect_only(call_of("size", {x}), {scalar(6)});
  EXPECT_EQ(outcome_of(call_of("squeeze", {x}), x), "wrong_shape");
}

TEST(Gathers, CountIndicesFromEitherEnd) {
  const Tensor x = counting({2, 3});
  expect_ints(call_of("gather", {x, list({-1, 0})}, {{"axis", 1}}), {2, 2}, {2, 0, 5, 3});
  expect_ints(call_of("gather", {x, scalar(1)}), {3}, {3, 4, 5});
  expect_ints(call_of("gather_elements", {x, tensor(int32, {1, 2}, {-1, 0})}), {1, 2}, {3, 1});
  const Tensor tuples = tensor(int64, {2, 1}, {-1, 0});
  expect_ints(call_of("gather_nd", {x, tuples}), {2, 3}, {3, 4, 5, 0, 1, 2});
  expect_ints(call_of("gather_nd", {x, tuples}, {{"batch_dims", 1}}), {2}, {2, 3});
  EXPECT_EQ(broken_rule(call_of("gather", {x, list({2})})), "C4");
  EXPECT_EQ(broken_rule(call_of("gather_nd", {counting({3, 3}), tuples}, {{"batch_dims", 1}})),
            "C2");
}

Case scatter(DType dtype, const std::vector<Number>& updates, const char* reduction) {
  return call_of("scatter_elements", {row(dtype, {2, 9}), list({0, -2}), row(dtype, updates)},
                 {{"reduction", reduction}});
}

TEST(Scatters, ReduceEveryUpdateWithTheData) {
  expect_ints(scatter(int32, {3, 5}, "add"), {2}, {10, 9});
  expect_ints(scatter(int32, {3, 5}, "mul"), {2}, {30, 9});
  expect_ints(scatter(int32, {3, 5}, "max"), {2}, {5, 9});
  expect_ints(scatter(int32, {3, 5}, "min"), {2}, {2, 9});
  expect_ints(call_of("scatter_nd", {counting({2, 2}), list({-1}), row(int32, {7, 8})}), {2, 2},
              {0, 1, 7, 8});
}

TEST(Scatters, MayTakeTheirUpdatesInAnyOrder) {
  const Case collides = scatter(int32, {3, 5}, "none");
  EXPECT_EQ(outcome_of(collides, row(int32, {3, 9})), "passed");
  EXPECT_EQ(outcome_of(collides, row(int32, {5, 9})), "passed");
  EXPECT_EQ(outcome_of(collides, row(int32, {2, 9})), "wrong_value");
  const Case cancels = scatter(float32, {0x1p30, -0x1p30}, "add");
  EXPECT_EQ(outcome_of(cancels, row(float32, {0, 9})), "passed");
  EXPECT_EQ(outcome_of(cancels, row(float32, {2, 9})), "passed");
  EXPECT_EQ(outcome_of(cancels, row(float32, {0x1p30, 9})), "wrong_value");
}

TEST(TensorScatter, WrapsOnlyTheSequence) {
  const Tensors inputs{counting({2, 3}), tensor(int32, {2, 2}, {6, 7, 8, 9}), list({1, 5})};
  expect_ints(call_of("tensor_scatter", inputs, {{"axis", 1}, {"mode", "circular"}}), {2, 3},
              {0, 6, 7, 9, 4, 8});
  EXPECT_EQ(broken_rule(call_of("tensor_scatter", inputs, {{"axis", 1}})), "C4");
}

TEST(Selections, KeepRowMajorOrder) {
  const Tensor x = counting({2, 3});
  expect_ints(call_of("compress", {x, row(boolean, {0, 1})}, {{"axis", 1}}), {2, 1}, {1, 4});
  expect_ints(call_of("compress", {x, row(boolean, {1, 0, 0, 1})}), {2}, {0, 3});
  expect_only(call_of("nonzero", {tensor(float32, {2, 2}, {-0.0, nan, 3, 0})}),
              {tensor(int64, {2, 2}, {0, 1, 1, 0})});
  expect_only(call_of("nonzero", {scalar(4)}), {Tensor(int64, {0, 1})});
  expect_ints(call_of("reverse_sequence", {counting({3, 2}), list({0, 2})}), {3, 2},
              {0, 3, 2, 1, 4, 5});
}

TEST(OneHot, TruncatesAndIgnoresWhatIsOutOfRange) {
  const Tensors inputs{row(float32, {1.9, -2, 2}), scalar(2), row(int32, {5, 7})};
  expect_ints(call_of("one_hot", inputs), {3, 2}, {5, 7, 7, 5, 5, 5});
  expect_ints(call_of("one_hot", inputs, {{"axis", 0}}), {2, 3}, {5, 7, 5, 7, 5, 5});
}

TEST(Unique, ListsFirstsInversesAndCounts) {
  const Tensor x = row(int32, {4, -3, 4, 2});
  expect_only(with_outputs(4, "unique", {x}),
              {row(int32, {-3, 2, 4}), list({1, 3, 0}), list({2, 0, 2, 1}), list({1, 1, 2})});
  expect_only(with_outputs(3, "unique", {x}, {{"sorted", 0}}),
              {row(int32, {4, -3, 2}), list({0, 1, 3}), list({0, 1, 0, 2})});
  expect_ints(call_of("unique", {tensor(int32, {2, 3}, {2, 2, 2, 5, 4, 5})}, {{"axis", 1}}), {2, 2},
              {2, 2, 4, 5});
}

TEST(Unique, TakesAnyOneReadingOfNan) {
  const Case call = with_outputs(2, "unique", {row(float32, {nan, 3, nan})});
  EXPECT_TRUE(passes(call, {row(float32, {3, nan}), list({1, 0})}));
  EXPECT_TRUE(passes(call, {row(float32, {nan, 3}), list({0, 1})}));
  EXPECT_TRUE(passes(call, {row(float32, {3, nan, nan}), list({1, 2, 0})}));
  EXPECT_FALSE(passes(call, {row(float32, {3, nan, nan}), list({1, 2, 2})}));
  EXPECT_FALSE(passes(call, {row(float32, {3, nan}), list({1, 2})}));
  EXPECT_FALSE(passes(call, {row(float32, {nan}), list({0})}));
  const Case rows = with_outputs(2, "unique", {tensor(float32, {2, 1}, {nan, nan})}, {{"axis", 0}});
  EXPECT_TRUE(passes(rows, {tensor(float32, {2, 1}, {nan, nan}), list({0, 1})}));
  EXPECT_FALSE(passes(rows, {tensor(float32, {2, 1}, {nan, nan}), list({0})}));
}

TEST(Creation, GivesTheStatedValues) {
  expect_only(call_of("constant", {}, {{"value_ints", List{4, -5}}}), {list({4, -5})});
  expect_ints(call_of("constant_of_shape", {list({1, 2}), row(int32, {7})}), {1, 2}, {7, 7});
  expect_only(call_of("constant_of_shape", {list({})}), {Tensor::scalar(float32, 0)});
  expect_only(call_of("linspace", {}, {{"start", 2.0}, {"stop", 3.0}, {"num", 3}}),
              {row(float32, {2, 2.5, 3})});
  expect_only(call_of("linspace", {}, {{"start", 2.0}, {"stop", 3.0}, {"num", 2}, {"endpoint", 0}}),
              {row(float32, {2, 2.5})});
}

TEST(CosineWindows, HaveOnnxsCoefficients) {
  expect_only(call_of("hann_window", {scalar(4)}), {row(float32, {0, 0.5, 1, 0.5})});
  expect_only(call_of("blackman_window", {scalar(5)}, {{"periodic", 0}}),
              {row(float32, {0, 0.34, 1, 0.34, 0})});
  const Case hamming = call_of("hamming_window", {scalar(2)});
  expect_only(hamming, {row(float32, {4.0 / 46, 1})});
  EXPECT_EQ(outcome_of(hamming, row(float32, {0.08, 1})), "wrong_value");
}

TEST(RandomLike, TakesItsShapeFromTheInputAndItsDtypeUnlessTold) {
  const auto type_of = [](const Case& call) { return assessment_of(call).signature.outputs.at(0); };
  EXPECT_EQ(type_of(call_of("RandomNormalLike", {Tensor(float16, {2, 0})})),
            (TensorType{float16, {2, 0}}));
  const Case converts =
      call_of("RandomUniformLike", {counting({2})}, {{"dtype", "float64"}, {"low", 0.5}});
  EXPECT_EQ(type_of(converts), (TensorType{float64, {2}}));
  EXPECT_EQ(outcome_of(converts, row(float64, {0.6, 0.4})), "wrong_value");
}

}  // namespace
}  // namespace opconform
