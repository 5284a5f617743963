// Reductions, orderings, norms, losses and attention, on calls worked out from their standards.
#include <gtest/gtest.h>

#include "framework/core/text.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::assessment_of;
using testing::call_of;
using testing::row;
using testing::tensor;

constexpr Number nan = not_a_number;
constexpr int64_t on = 1;
constexpr int64_t off = 0;

std::string result(const Case& call) {
  const Tensor ideal = testing::ideal_of(call);
  return to_text(ideal.type()) + " " + values_text(ideal);
}

/// Whether these values pass for the call's outputs.
bool passes(Case call, const std::vector<std::vector<Number>>& outputs,
            const Allowances& allowances = {}) {
  call.outputs = static_cast<int>(outputs.size());
  const spec::Assessment assessment = assessment_of(call);
  engine::Reply reply;
  for (const TensorType& type : assessment.signature.outputs)
    reply.outputs.push_back(tensor(type.dtype, type.shape, outputs.at(reply.outputs.size())));
  return engine::judge({testing::catalog().named(call.op), call, allowances}, assessment, reply)
      .passed();
}

bool gives(const Case& call, const std::vector<Number>& values) { return passes(call, {values}); }

Tensor floats(const std::vector<Number>& values) { return row(float32, values); }

TEST(Reduce, EachOpHasItsFormulaAndItsIdentity) {
  const auto of = [](const char* op, const std::vector<Number>& values) {
    return result(call_of(op, {floats(values)}, {{"keepdims", off}}));
  };
  for (const auto& [op, of_two, of_none] : {std::tuple{"reduce_sum", "-1", "0"},
                                            {"reduce_l1", "7", "0"},
                                            {"reduce_l2", "5", "0"},
                                            {"reduce_sum_square", "25", "0"},
                                            {"reduce_prod", "-12", "1"},
                                            {"reduce_max", "3", "-inf"},
                                            {"reduce_min", "-4", "inf"},
                                            {"reduce_log_sum", "nan", "-inf"}}) {
    EXPECT_EQ(of(op, {3, -4}), std::string("float32[] [") + of_two + "]") << op;
    EXPECT_EQ(of(op, {}), std::string("float32[] [") + of_none + "]") << op;
  }
  EXPECT_EQ(of("reduce_mean", {3, -4}), "float32[] [-0.5]");
  EXPECT_EQ(result(call_of("reduce_min", {row(int8, {})})), "int8[1] [127]");
}

TEST(Reduce, OverNoAxesKeepsTheShapeAndStillTakesItsOtherSteps) {
  const NamedValues noop{{"noop_with_empty_axes", on}};
  EXPECT_EQ(result(call_of("reduce_sum_square", {floats({3, -4})}, noop)), "float32[2] [9, 16]");
  EXPECT_EQ(result(call_of("reduce_sum", {Tensor(float32, {2, 0})}, noop)), "float32[2,0] []");
}

TEST(Reduce, IntegersAreExactPast53BitsAndRoundEitherWay) {
  const Case product = call_of("reduce_prod", {row(int64, {0x1p31 + 1, 0x1p31 + 1})});
  EXPECT_TRUE(gives(product, {0x1p62L + 0x1p32L + 1}));
  EXPECT_FALSE(gives(product, {0x1p62L + 0x1p32L}));
  const Case mean = call_of("reduce_mean", {row(int32, {-3, -4})});
  EXPECT_TRUE(gives(mean, {-3}) && gives(mean, {-4}));
  EXPECT_FALSE(gives(mean, {-2}));
  EXPECT_TRUE(gives(call_of("reduce_prod", {row(int32, {65536, 65536})}), {7}));
}

TEST(LogSumExp, SurvivesLargeAndInfiniteInput) {
  const auto of = [](const std::vector<Number>& values) {
    return call_of("reduce_logsumexp", {floats(values)});
  };
  EXPECT_TRUE(gives(of({1000, 1000}), {1000.693147}));
  EXPECT_FALSE(gives(of({1000, 1000}), {infinity}));
  EXPECT_EQ(result(of({-infinity, -infinity})), "float32[1] [-inf]");
  EXPECT_EQ(result(of({infinity, 1})), "float32[1] [inf]");
  EXPECT_FALSE(gives(of({infinity, 1}), {nan}));
}

TEST(Scans, RunEitherWayWithOrWithoutEachElement) {
  const auto scan = [](const char* op, int64_t exclusive, int64_t reverse) {
    return result(call_of(op, {row(int32, {2, 3, 4}), Tensor::scalar(int64, -1)},
                          {{"exclusive", exclusive}, {"reverse", reverse}}));
  };
  EXPECT_EQ(scan("cumsum", off, off), "int32[3] [2, 5, 9]");
  EXPECT_EQ(scan("cumsum", on, on), "int32[3] [7, 4, 0]");
  EXPECT_EQ(scan("cumprod", on, off), "int32[3] [1, 2, 6]");
  EXPECT_EQ(scan("cumprod", off, on), "int32[3] [24, 12, 4]");
}

TEST(Ordering, TiesGoByIndex) {
  const Tensor x = floats({5, 1, 5});
  EXPECT_FALSE(gives(call_of("argmax", {x}), {2}));
  EXPECT_EQ(result(call_of("argmax", {x}, {{"select_last_index", on}})), "int64[1] [2]");
  EXPECT_EQ(result(call_of("hardmax", {x})), "float32[3] [1, 0, 0]");
  const Case top = call_of("topk", {x, row(int64, {2})});
  EXPECT_EQ(top.outputs, 2);
  EXPECT_TRUE(passes(top, {{5, 5}, {0, 2}}));
  EXPECT_FALSE(passes(top, {{5, 5}, {2, 0}}));
  EXPECT_TRUE(passes(top, {{5, 5}, {2, 0}}, {.nondeterministic = true}));
  EXPECT_FALSE(passes(top, {{5, 5}, {0, 0}}, {.nondeterministic = true}));
  EXPECT_TRUE(passes(call_of("sort", {x}, {{"stable", off}}), {{1, 5, 5}, {1, 2, 0}}));
}

TEST(Ordering, AFreeOrderMustStillHoldTheRightElements) {
  const Case top = call_of("topk", {floats({1, 3, 2}), row(int64, {2})}, {{"sorted", off}});
  EXPECT_TRUE(passes(top, {{2, 3}, {2, 1}}));
  EXPECT_FALSE(passes(top, {{1, 3}, {0, 1}}));
  const Case sort = call_of("sort", {floats({2, nan, 1})});
  EXPECT_TRUE(gives(sort, {nan, 1, 2}));
  EXPECT_FALSE(gives(sort, {1, 1, nan}));
  EXPECT_EQ(result(call_of("argmax", {row(int64, {0x1p53L, 0x1p53L + 1})})), "int64[1] [1]");
}

TEST(Variance, TakesItsCorrectionAndRefusesOnePass) {
  const Tensor x = floats({40000, 40001, 40002, 40003});
  EXPECT_EQ(result(call_of("var", {x})), "float32[] [1.25]");
  EXPECT_EQ(result(call_of("var", {x}, {{"correction", 1.5}})), "float32[] [2]");
  EXPECT_FALSE(gives(call_of("var", {x}), {0}));
  const Case norm = call_of("layer_norm", {x, floats({1})});
  EXPECT_TRUE(gives(norm, {-1.3416355, -0.4472118, 0.4472118, 1.3416355}));
  EXPECT_FALSE(gives(norm, {nan, nan, nan, nan}));
  const Case constant = call_of("layer_norm", {floats({1234, 1234}), floats({1})});
  EXPECT_TRUE(gives(constant, {0, 0}));
  EXPECT_FALSE(gives(constant, {nan, nan}));
}

TEST(Norms, StandardizeTheirOwnSlices) {
  const NamedValues exact{{"epsilon", 0.0}};
  const Tensor x = tensor(float32, {1, 2, 2}, {1, 7, 1, 7});
  const Tensor scale = floats({1, 2});
  const Tensor bias = floats({0, 10});
  EXPECT_EQ(result(call_of("instance_norm", {x, scale, bias}, exact)),
            "float32[1,2,2] [-1, 1, 8, 12]");
  EXPECT_EQ(result(call_of("layer_norm", {x, scale, bias}, exact)),
            "float32[1,2,2] [-1, 12, -1, 12]");
  EXPECT_EQ(result(call_of("rms_norm", {x, scale}, exact)), "float32[1,2,2] [0.2, 2.8, 0.2, 2.8]");
  const Tensor flat = tensor(float32, {1, 2, 2}, {1, 1, 7, 7});
  EXPECT_EQ(
      result(call_of("group_norm", {flat, scale, bias}, {{"epsilon", 0.0}, {"num_groups", on}})),
      "float32[1,2,2] [-1, -1, 12, 12]");
  EXPECT_EQ(result(call_of("mean_variance_norm", {flat}, {{"axes", Shape{1}}})),
            "float32[1,2,2] [-1, -1, 1, 1]");
  EXPECT_EQ(result(call_of("lp_normalize", {tensor(float32, {2, 2}, {3, 4, 0, 0})})),
            "float32[2,2] [0.6, 0.8, 0, 0]");
  EXPECT_FALSE(gives(call_of("lp_normalize", {floats({0})}), {nan}));
  const Case damped = call_of("layer_norm", {floats({1, 7}), floats({1})}, {{"epsilon", 16.0}});
  EXPECT_TRUE(passes(damped, {{-0.6, 0.6}, {4}, {0.2}}));
  EXPECT_FALSE(gives(damped, {-0.6, 0.60002}));
}

TEST(BatchNorm, TrainsWithThePopulationsVariance) {
  const std::vector<Tensor> inputs{floats({1, 7}), floats({2}), floats({1}), floats({0}),
                                   floats({1})};
  EXPECT_EQ(result(call_of("batch_norm", inputs, {{"epsilon", 3.0}})), "float32[2] [2, 8]");
  Case training = call_of("batch_norm", inputs, {{"epsilon", 0.0}, {"momentum", 0.75}});
  set_value(training.attributes, "training_mode", on);
  EXPECT_TRUE(passes(training, {{-1, 3}, {1}, {3}}));
  EXPECT_FALSE(passes(training, {{-1, 3}, {1}, {5.25}}));
}

TEST(BatchNorm, LeavesOpenAnInfiniteBiasBesideAValueThatOverflowsOnTheWay) {
  const auto with = [](Number x) {
    return call_of("batch_norm",
                   {floats({x}), floats({0.25}), floats({infinity}), floats({0}), floats({0.25})});
  };
  EXPECT_TRUE(passes(with(-3e38), {{not_a_number}}));
  EXPECT_TRUE(passes(with(-3e37), {{infinity}}));
  EXPECT_FALSE(passes(with(-3e37), {{not_a_number}}));
}

TEST(LocalResponseNorm, HasTheOddChannelOfAnEvenWindowAfterItsCentre) {
  const Case call = call_of("local_response_norm", {tensor(float32, {1, 2, 1}, {1, 2})},
                            {{"size", int64_t{2}}, {"alpha", 2.0}, {"beta", 1.0}, {"bias", 4.0}});
  EXPECT_TRUE(gives(call, {1.0 / 9, 0.25}));
  EXPECT_FALSE(gives(call, {0.2, 2.0 / 9}));
}

TEST(Losses, AMeanDividesByTheWeightsOfWhatIsNotIgnored) {
  const Tensor input = tensor(float32, {3, 2}, {-1, -2, -3, -4, nan, nan});
  const Case nll = call_of("nll_loss", {input, row(int64, {0, 1, 9}), floats({1, 3})},
                           {{"ignore_index", int64_t{9}}});
  EXPECT_EQ(result(nll), "float32[] [3.25]");
  EXPECT_FALSE(gives(nll, {6.5}));
  const Case entropy =
      call_of("cross_entropy", {tensor(float32, {1, 2}, {100, 100}), row(int32, {1})});
  EXPECT_TRUE(passes(entropy, {{0.69314718}, {-0.69314718, -0.69314718}}));
  EXPECT_FALSE(gives(entropy, {0.6932}));
}

TEST(LogSoftmax, KeepsWhatSoftmaxWouldUnderflow) {
  const Case call = call_of("log_softmax", {floats({0, -200})});
  EXPECT_TRUE(gives(call, {0, -200}));
  EXPECT_FALSE(gives(call, {0, -infinity}));
}

/// One head whose vectors have one element.
Tensor sequence(const std::vector<Number>& values) {
  return tensor(float32, {1, 1, std::ssize(values), 1}, values);
}

/// All scores are 0, so a query gets the mean of the values that it sees.
Case level_attention(const std::vector<Number>& values, NamedValues attributes) {
  return call_of("attention",
                 {sequence({0, 0}), sequence(std::vector<Number>(values.size())), sequence(values)},
                 std::move(attributes));
}

Case with_input(Case call, size_t slot, const Tensor& input) {
  call.inputs.resize(std::max(call.inputs.size(), slot + 1));
  call.inputs[slot] = Input{input};
  return call;
}

TEST(Attention, ACausalMaskStartsAfterThePast) {
  const Case call = level_attention({2, 4, 12}, {{"is_causal", on}});
  EXPECT_TRUE(gives(call, {2, 3}));
  EXPECT_FALSE(gives(call, {3, 6}));
  const Case cached = with_input(with_input(call, 4, sequence({0})), 5, sequence({0}));
  EXPECT_TRUE(passes(cached, {{1, 2}, {0, 0, 0, 0}, {0, 2, 4, 12}}));
  EXPECT_FALSE(passes(cached, {{1, 2}, {0, 0, 0, 0}, {2, 4, 12, 0}}));
}

TEST(Attention, EitherReadingPassesButNotAMixture) {
  const Case padded =
      with_input(level_attention({2, 4, 12, 99}, {{"is_causal", on}}), 6, row(int64, {3}));
  EXPECT_TRUE(gives(padded, {2, 3}));
  EXPECT_TRUE(gives(padded, {3, 6}));
  EXPECT_FALSE(gives(padded, {2, 6}));
  const Case one_column = with_input(level_attention({2, 4}, {}), 3, row(boolean, {1}));
  EXPECT_TRUE(gives(one_column, {3, 3}));
  EXPECT_TRUE(gives(one_column, {2, 2}));
  EXPECT_FALSE(gives(one_column, {4, 4}));
}

TEST(Attention, CapsTheScoresBeforeItMasksThem) {
  const Case call =
      with_input(level_attention({0, 1}, {{"softcap", 1.0}}), 3, floats({0, -infinity}));
  EXPECT_TRUE(gives(call, {0, 0}));
  EXPECT_FALSE(gives(call, {0.26894143, 0.26894143}));
}

TEST(Attention, ScalesByTheHeadSizeAndSharesKeysAmongNeighbouringHeads) {
  // The scores are 4 / sqrt(4) and 0, and the logistic function of 2 is 0.88079708.
  const Tensor keys = tensor(float32, {1, 1, 2, 4}, {1, 1, 1, 1, 0, 0, 0, 0});
  const Case scaled =
      call_of("attention", {tensor(float32, {1, 1, 1, 4}, {1, 1, 1, 1}), keys, sequence({1, 0})});
  EXPECT_TRUE(gives(scaled, {0.88079708}));
  EXPECT_FALSE(gives(scaled, {0.88081}));
  const Case grouped = call_of(
      "attention",
      {Tensor(float32, {1, 1, 4}), Tensor(float32, {1, 1, 2}), tensor(float32, {1, 1, 2}, {5, 6})},
      {{"q_num_heads", int64_t{4}}, {"kv_num_heads", int64_t{2}}});
  EXPECT_EQ(result(grouped), "float32[1,1,4] [5, 5, 6, 6]");
}

TEST(RotaryEmbedding, PairsHalvesOrNeighboursAndCopiesTheRest) {
  // Row 1 of the caches is a quarter turn.
  const auto turned = [](int64_t interleaved) {
    return result(call_of(
        "rotary_embedding",
        {tensor(float32, {1, 1, 1, 6}, {1, 2, 3, 4, 5, 6}), tensor(float32, {2, 2}, {1, 1, 0, 0}),
         tensor(float32, {2, 2}, {0, 0, 1, 1}), tensor(int64, {1, 1}, {1})},
        {{"interleaved", interleaved}, {"rotary_embedding_dim", int64_t{4}}}));
  };
  EXPECT_EQ(turned(off), "float32[1,1,1,6] [-3, -4, 1, 2, 5, 6]");
  EXPECT_EQ(turned(on), "float32[1,1,1,6] [-2, 1, -4, 3, 5, 6]");
}

}  // namespace
}  // namespace opconform
