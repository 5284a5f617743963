#include <gtest/gtest.h>

#include <set>

#include "framework/spec/case_gen.hpp"
#include "framework/spec/case_source.hpp"
#include "framework/spec/features.hpp"
#include "generators/shrink/passes.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using testing::catalog;
using Where = std::vector<std::pair<std::string, std::string>>;

Conditions parse(const Where& where) {
  Conditions conditions;
  for (const auto& [feature, values] : where)
    conditions.push_back(Condition::parse(feature, values));
  return conditions;
}

generators::Domain able_domain(DType dtype, const Where& where = {}) {
  return {dtype, parse(where), {.strided = true}, true, true};
}

/// Fails for each crossing of conditions that no case of a default cell meets.
void expect_reached(const char* op, std::vector<Where> crossings) {
  const spec::CaseSource source(catalog().named(op), able_domain(DType::float32));
  for (int64_t number = 0; number < 1000 && !crossings.empty(); ++number) {
    const spec::Candidate candidate = source.numbered(3, number).value();
    std::erase_if(crossings, [&](const Where& crossing) {
      return std::ranges::all_of(parse(crossing), [&](const Condition& condition) {
        return holds(condition, spec::Quantifier::some, {source.spec(), candidate.drawn.call},
                     candidate.assessment);
      });
    });
  }
  for (const Where& missed : crossings)
    ADD_FAILURE() << op << " never has " << ::testing::PrintToString(missed);
}

TEST(Generators, ReachEveryEdgeClassInADefaultCell) {
  std::vector<Where> edges{{{"rank", "0"}},
                           {{"rank", "7.."}},
                           {{"in_place", "1"}},
                           {{"extent", "65505.."}},
                           {{"elements", "1048577.."}},
                           {{"values", "16777215..16777218"}},
                           {{"extent", "2047..2049"}},
                           {{"extent", "0"}, {"rank", "3.."}}};
  for (const char* extent :
       {"1", "7", "8", "9", "15", "16", "17", "31", "32", "33", "63", "64", "65"})
    edges.push_back({{"extent", extent}});
  for (const std::string_view layout : layout_names)
    edges.push_back({{"layout", layout.data()}, {"values", "nan"}});
  for (const std::string_view kind : value_classes)
    edges.push_back({{"values", kind.data()}, {"elements", "64.."}});
  expect_reached("exp", edges);
}

TEST(Generators, CrossParametersWithEdges) {
  expect_reached("pad", {{{"mode", "wrap"}, {"overhang", "1.."}},
                         {{"mode", "omitted"}, {"pads", "..-1"}},
                         {{"axes", "..-1"}, {"constant_value", "given"}},
                         {{"mode", "edge"}, {"extent", "0"}},
                         {{"broken_rule", "C2"}},
                         {{"broken_rule", "C3"}},
                         {{"broken_rule", "C5"}}});
  expect_reached("reduce_sum", {{{"axes", "empty"}, {"noop_with_empty_axes", "1"}},
                                {{"keepdims", "0"}, {"terms", "0"}},
                                {{"terms", "65505.."}}});
  expect_reached("matmul", {{{"k", "0"}},
                            {{"k", "4096.."}},
                            {{"broadcast", "1"}, {"extent", "0"}},
                            {{"m", "100.."}, {"k", "100.."}, {"n", "100.."}}});
}

TEST(Generators, CrossNoEpsilonWithASubnormalVariance) {
  for (const char* op : {"batch_norm", "group_norm", "instance_norm", "layer_norm", "rms_norm"}) {
    const spec::CaseSource source(catalog().named(op), {DType::float32, parse({{"epsilon", "0"}})});
    int underflowing = 0;
    for (int64_t number = 0; number < 100; ++number) {
      const Tensor x = source.numbered(3, number).value().drawn.call.inputs[0]->tensor;
      double largest = 0;
      for (int64_t i = 0; i < x.size(); ++i) largest = std::max(largest, std::abs(x.real(i)));
      underflowing += largest > 0x1p-70 && largest <= 0x1p-63 ? 1 : 0;
    }
    EXPECT_GT(underflowing, 10) << op;
  }
}

TEST(Generators, GiveUnaryOpsEverySixteenBitInputForEverySetting) {
  for (const auto& [op, settings] : {std::pair{"tanh", 1}, {"cast", 23}}) {
    const spec::CaseSource source(catalog().named(op), {DType::bfloat16});
    std::set<uint64_t> swept;
    for (int64_t number = 0; number < 240; ++number) {
      Case call = source.numbered(0, number).value().drawn.call;
      const Tensor& input = call.inputs[0]->tensor;
      std::set<std::pair<std::byte, std::byte>> patterns;
      for (int64_t i = 0; i < input.size() && input.size() == 65536; ++i)
        patterns.emplace(input.element(i)[0], input.element(i)[1]);
      call.guard_start = false;
      if (patterns.size() == 65536) swept.insert(fingerprint(call));
    }
    EXPECT_EQ(swept.size(), settings) << op;
  }
}

TEST(Generators, CrowdEachThresholdInTheLargestCases) {
  const spec::CaseSource source(catalog().named("sigmoid"), {DType::float32});
  const Tensor input = source.numbered(0, 166).value().drawn.call.inputs[0]->tensor;
  for (const Range& beside : {Range{17.5, 18}, Range{-9.25, -9}, Range{87, 88.73}}) {
    int64_t count = 0;
    for (int64_t i = 0; i < input.size(); ++i) count += beside.contains(input.number(i)) ? 1 : 0;
    EXPECT_GT(count, 5000) << beside.low;
  }
}

TEST(Generators, SweepFloat32InConsecutiveStretches) {
  const spec::CaseSource source(catalog().named("sqrt"), {DType::float32});
  ASSERT_EQ(source.sweep_cases() * generators::sweep_length, int64_t{1} << 32);
  const Tensor stretch =
      source.fresh(0, {generators::Scale::sweep, 0x3F80})->drawn.call.inputs[0]->tensor;
  EXPECT_EQ(stretch.real(0), 1);
  EXPECT_EQ(stretch.real(65535), 1 + 65535 * 0x1p-23);
}

TEST(Generators, MeetWhereInEveryOp) {
  // The sizes of their inputs follow from each other, so not all can always lie in a narrow range.
  const std::set<std::string> tied_sizes{"attention", "conv_integer", "conv_transpose",
                                         "gather",    "qlinear_conv", "rotary_embedding",
                                         "scatter_nd"};
  for (const Where& where : std::vector<Where>{{{"extent", "3..5"}},
                                               {{"elements", "1..256"}, {"layout", "contiguous"}},
                                               {{"elements", "1000..1100"}},
                                               {{"values", "0..1"}, {"elements", "0..64"}}}) {
    for (const spec::OpSpec* op : catalog().all()) {
      const spec::CaseSource source(*op, able_domain(op->dtypes[0], where));
      for (int64_t number = 0; number < 20; ++number) {
        const auto candidate = source.numbered(0, number);
        if (!candidate && tied_sizes.contains(op->name)) continue;
        ASSERT_TRUE(candidate) << op->name << " " << where[0].first;
        for (const Condition& condition : parse(where)) {
          EXPECT_TRUE(holds(condition, spec::Quantifier::every, {*op, candidate->drawn.call},
                            candidate->assessment))
              << op->name;
        }
      }
    }
  }
}

TEST(Generators, BuildAnAskedShapeOutright) {
  const auto first_shape = [](const char* op, const Where& where) {
    return spec::CaseSource(catalog().named(op), {DType::float32, parse(where)})
        .numbered(0, 0)
        ->drawn.call.inputs[0]
        ->tensor.shape();
  };
  EXPECT_EQ(first_shape("add", {{"shape", "8x128"}}), (Shape{8, 128}));
  EXPECT_EQ(first_shape("matmul", {{"shape", "8x128"}}), (Shape{8, 128}));
  EXPECT_EQ(first_shape("matmul", {{"rank", "2"}, {"m", "5"}, {"k", "4096"}}), (Shape{5, 4096}));
  EXPECT_EQ(first_shape("pad", {{"rank", "4"}, {"extent", "31"}}), (Shape{31, 31, 31, 31}));
}

TEST(Generators, MeetAwkwardConditionsWithRealData) {
  const auto drawn = [](const char* op, DType dtype, const Where& where) {
    return spec::CaseSource(catalog().named(op), {dtype, parse(where)}).numbered(0, 1);
  };
  EXPECT_EQ(drawn("exp", DType::float32, {{"values", "0.1"}, {"shape", "2"}})
                ->drawn.call.inputs[0]
                ->tensor.real(0),
            0.1F);
  EXPECT_EQ(drawn("add", DType::int64, {{"values", "9007199254740993"}, {"shape", "2"}})
                ->drawn.call.inputs[0]
                ->tensor.number(0),
            9007199254740993);
  EXPECT_FALSE(drawn("add", DType::int8, {{"values", "1000"}}));
  EXPECT_FALSE(drawn("add", DType::int8, {{"values", "nan"}}));
  EXPECT_TRUE(drawn("reduce_sum", DType::float32, {{"terms", "1000"}}));
  EXPECT_EQ(drawn("arange", DType::int32, {{"start", "0"}, {"limit", "10"}, {"delta", "1"}})
                ->assessment.signature.outputs[0]
                .shape,
            Shape{10});
  EXPECT_FALSE(
      drawn("pad", DType::int8, {{"pads", "2147483647"}, {"rank", "3"}, {"axes", "omitted"}}));

  const spec::CaseSource products(catalog().named("matmul"),
                                  {DType::float32, parse({{"elements", "1..256"}})});
  std::set<Shape> shapes;
  for (int64_t number = 0; number < 100; ++number)
    shapes.insert(products.numbered(0, number)->assessment.signature.outputs[0].shape);
  EXPECT_GT(shapes.size(), 50);
}

TEST(Generators, RejectABrokenRuleThatWouldMakeAnEmptyTensorVast) {
  const generators::Domain domain;
  generators::Draw draw(domain, {});
  draw.data({0, 50000});
  EXPECT_THROW(draw.reshape_input(0, {5000, 50000}), generators::Rejected);
  draw.reshape_input(0, {1, 50000});
  EXPECT_EQ(draw.call().inputs[0]->tensor.size(), 50000);
}

TEST(Generators, RejectInvalidIndicesThatWouldBeVast) {
  const generators::Domain domain;
  const generators::Choices simplest;
  generators::Draw draw(domain, {.replayed = &simplest});
  draw.data({400, 7});
  draw.parameter(Tensor(DType::int64, {0, 50000}));
  draw.set("axis", int64_t{1});
  const auto& rules = catalog().named("gather_elements").rules;
  EXPECT_THROW(std::ranges::find(rules, "C3", &spec::Rule::id)->breaker(draw),
               generators::Rejected);
}

TEST(ShrinkPasses, EndOnAChoiceWhoseRangeReachesTheLargestInteger) {
  constexpr Number most = INT64_MAX;
  const generators::Choices choices{
      {"high", generators::ChoiceKind::integer, {most - 3, most}, most - 3, most}};
  size_t candidates = 0;
  for (const generators::Pass pass : generators::quick_passes()) candidates += pass(choices).size();
  EXPECT_LT(candidates, 10);
}

TEST(Generators, DrawTheSameCaseFromTheirOwnChoices) {
  for (const spec::OpSpec* op : catalog().all()) {
    const spec::CaseSource source(*op, able_domain(op->dtypes[0]));
    for (int64_t number = 0; number < 40; ++number) {
      const generators::Drawn first = source.numbered(9, number)->drawn;
      EXPECT_EQ(fingerprint(first.call), fingerprint(source.numbered(9, number, false)->drawn.call))
          << op->name;
      const auto again =
          source.shrink_problem(nullptr).draw({.replayed = &first.choices, .fills_data = false});
      ASSERT_TRUE(again) << describe_call(*op, first.call);
      Case without_data = first.call;
      Case redrawn = again->call;
      for (Case* call : {&without_data, &redrawn}) {
        for (Input* input : call->data_inputs()) {
          std::ranges::fill(input->tensor.bytes(), std::byte{0});
          // A repair may drop a layout that the data no longer fits.
          if (op->repair) input->layout = {};
        }
      }
      EXPECT_EQ(describe_call(*op, redrawn), describe_call(*op, without_data));
    }
  }
}

TEST(Generators, AreRapidCheckGeneratorsThatShrink) {
  const rc::Gen<Case> cases = spec::cases_of(catalog().named("pad"), {DType::int32});
  const auto fails = [](const Case& call) {
    return call.inputs[0]->tensor.rank() >= 2 && call.inputs[0]->tensor.shape().back() >= 5;
  };
  int shrunk = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const rc::Shrinkable<Case> drawn = cases(rc::Random(seed), rc::kNominalSize);
    if (!fails(drawn.value())) continue;
    EXPECT_EQ(rc::shrinkable::findLocalMin(drawn, fails).first.inputs[0]->tensor.shape(),
              (Shape{0, 5}));
    ++shrunk;
  }
  EXPECT_GT(shrunk, 3);
}

}  // namespace
}  // namespace opconform
