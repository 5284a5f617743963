#include <gmock/gmock.h>

#include <set>

#include "framework/core/region_text.hpp"
#include "framework/engine/explain/edges.hpp"
#include "framework/engine/explain/magnitudes.hpp"
#include "framework/engine/region_union.hpp"
#include "tests/support/program.hpp"

namespace opconform {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using testing::Outcome;

Outcome run(const std::string& bugs, const std::string& op, const std::string& dtypes,
            const std::string& seed = "0") {
  return testing::Workspace().run(
      testing::test_backend("planted") + ",bug=" + bugs,
      {"--op", op, "--dtype", dtypes, "--cases", "160", "--seed", seed});
}

TEST(Explanation, StatesTheRegionThatTheKernelsCodeHas) {
  struct Expectation {
    const char* bug;
    const char* op;
    const char* region;
  };
  for (const auto& [bug, op, region] : std::vector<Expectation>{
           {"exp_drops_tail", "exp", R"({"elements": "8..", "elements%8": "1..7"})"},
           {"exp_clamps_in_vectors", "exp", R"({"elements": "8..", "values": "-inf"})"},
           {"tanh_overflows", "tanh", R"({"values": "44.36..,inf"})"},
           {"tanh_rereads_in_place", "tanh", R"({"in_place": "1"})"},
           {"cast_ignores_float64", "cast", R"({"to": "float64"})"},
           {"sum_keeps_negative_axis", "reduce_sum", R"({"axes": "..-1", "keepdims": "0"})"},
           {"matmul_drops_k_tail", "matmul", R"({"k": "4..", "k%4": "1..3"})"},
           {"matmul_skips_empty_k", "matmul", R"({"k": "0"})"},
       }) {
    const Outcome outcome = run(bug, op, "float32");
    ASSERT_EQ(outcome.findings().size(), 1) << outcome.output;
    json finding = outcome.findings()[0];
    finding["when"].erase("dtype");
    EXPECT_EQ(finding["when"], json::parse(region)) << outcome.output;
    EXPECT_GT(finding["inside"]["failed"], 3) << outcome.output;
    EXPECT_GT(finding["outside"]["tried"], 0) << outcome.output;
    EXPECT_EQ(finding["outside"]["failed"], 0) << outcome.output;
  }
}

TEST(Explanation, GivesOneCauseOneIdAcrossDtypesAndSeeds) {
  const Outcome first = run("matmul_drops_k_tail", "matmul", "float32,float64,int32");
  const Outcome second = run("matmul_drops_k_tail", "matmul", "float64", "7");
  ASSERT_EQ(first.findings().size(), 1) << first.output;
  ASSERT_EQ(second.findings().size(), 1) << second.output;
  EXPECT_EQ(first.findings()[0]["seen_in"], json({"float32", "float64", "int32"}));
  EXPECT_EQ(first.findings()[0]["id"], second.findings()[0]["id"]);
  EXPECT_THAT(first.output, HasSubstr("k % 4 != 0"));
  EXPECT_THAT(first.output, ::testing::ContainsRegex("failed [0-9]+ of [0-9]+ inside, 0 of"));
  EXPECT_THAT(first.findings()[0]["any"], ::testing::Contains("values"));
}

TEST(Explanation, NamesTheDtypeOnlyWhereItMatters) {
  EXPECT_EQ(run("add_through_double", "add", "int32,int64").findings().at(0)["when"]["dtype"],
            "int64");
  const json everywhere = run("softmax_ignores_axis", "softmax", "*").findings().at(0);
  EXPECT_FALSE(everywhere["when"].contains("dtype")) << everywhere;
  EXPECT_THAT(everywhere["any"], ::testing::Contains("dtype"));
}

TEST(Explanation, KeepsADtypeWhereAnotherRegionHoldsOnlyTheSmallestCase) {
  const testing::Workspace workspace;
  const std::string known = workspace.write("known.json", R"({"format": 1, "rules": [
      {"backend": "*", "op": "exp", "kind": "wrong_value", "reason": "another fault",
       "when": {"dtype": "float64", "elements": 8, "values": "-inf"}}]})");
  const Outcome outcome =
      workspace.run(testing::test_backend("planted") + ",bug=exp_clamps_in_vectors",
                    {"--op", "exp", "--dtype", "float32,float64", "--known", known, "--fail-fast",
                     "--jobs", "1"});
  EXPECT_EQ(outcome.findings().at(0)["when"]["dtype"], "float32,float64") << outcome.output;
}

TEST(Explanation, KeepsADoubleRoundingToItsTies) {
  const Outcome outcome = run("cast_rounds_twice", "cast", "float64");
  ASSERT_FALSE(outcome.findings().empty()) << outcome.output;
  for (const json& finding : outcome.findings())
    EXPECT_EQ(finding["when"]["values"], "tie") << outcome.output;
}

TEST(Survey, FindsAFaultThatNoDrawnCaseMet) {
  int seed = 0;
  const auto run_few = [&](const std::string& bugs) {
    return testing::Workspace().run(
        testing::test_backend("planted") + ",bug=" + bugs,
        {"--op", "matmul", "--dtype", "float32", "--cases", "30", "--seed", std::to_string(seed)});
  };
  // On some seed it leaves a short run green, since a green run makes no survey.
  while (run_few("matmul_skips_empty_k").exit != 0) ASSERT_LT(++seed, 20);
  const Outcome outcome = run_few("matmul_skips_empty_k+matmul_drops_k_tail");
  const std::vector<json> rare = outcome.findings("matmul", "unwritten_output");
  ASSERT_EQ(rare.size(), 1) << outcome.output;
  EXPECT_EQ(rare[0]["failures"], 0);
  EXPECT_EQ(outcome.report["summary"]["cases"], 30);
  EXPECT_THAT(outcome.output, HasSubstr("only in the survey"));
}

TEST(Explanation, LinksOpsThatShareTheFaultyCode) {
  const Outcome outcome = run("add_drops_tail+exp_last_lane_repeats", "add,exp,mul", "float32");
  ASSERT_EQ(outcome.findings().size(), 3) << outcome.output;
  EXPECT_EQ(outcome.findings("mul").at(0).at("like"), outcome.findings("add").at(0)["id"]);
  EXPECT_FALSE(outcome.findings("exp").at(0).contains("like"));
}

TEST(Explanation, AFaultOfShapesDoesNotHideOneOfValues) {
  const Outcome outcome = run("sqrt_by_reciprocal+sqrt_repeats_lone_last", "sqrt", "float32");
  std::set<std::string> values;
  for (const json& finding : outcome.findings())
    values.insert(finding["when"].value("values", "any"));
  EXPECT_EQ(values, (std::set<std::string>{"any", "inf"})) << outcome.output;
}

TEST(Explanation, ThreeFaultsInOneOpAreThreeFindings) {
  const Outcome outcome =
      run("pad_reflect_repeats_edge+pad_wraps_once+pad_ignores_value", "pad", "float32,int32");
  std::set<std::string> modes;
  for (const json& finding : outcome.findings()) modes.insert(finding["when"].value("mode", ""));
  EXPECT_EQ(modes, (std::set<std::string>{"constant", "reflect", "wrap"})) << outcome.output;
  EXPECT_EQ(outcome.findings().size(), 3) << outcome.output;

  const Outcome others =
      run("matmul_drops_k_tail+matmul_skips_empty_k+matmul_skips_zero", "matmul", "float32");
  EXPECT_EQ(others.findings().size(), 3) << others.output;
}

TEST(Explanation, ACrashingRegionDoesNotEatTheBudget) {
  const Outcome outcome = run("pad_edge_has_three_axes+pad_wraps_once", "pad", "float32");
  ASSERT_EQ(outcome.findings("pad", "crash").size(), 1) << outcome.output;
  EXPECT_LE(outcome.findings("pad", "crash")[0]["failures"], 5);
  EXPECT_GT(outcome.report["summary"]["skipped"], 0);
  EXPECT_GT(outcome.report["summary"]["cases"], 140);
  EXPECT_EQ(outcome.findings("pad", "wrong_value").size(), 1) << outcome.output;
}

std::string traced(DType dtype, Number start, bool (*fails)(Number)) {
  return engine::trace_magnitudes(dtype, start, [&](Number x) { return fails(x); }, false).text;
}

TEST(Magnitudes, AreTracedToTheEdgesOfTheirRange) {
  EXPECT_EQ(traced(DType::int32, 1000, [](Number x) { return x >= 300; }), "300..");
  EXPECT_EQ(traced(DType::int8, -128, [](Number x) { return x == -128; }), "-128");
  EXPECT_EQ(traced(DType::int64, -7, [](Number x) { return x < 0; }), "..-1");
  EXPECT_EQ(traced(DType::float16, 100, [](Number x) { return std::abs(x) >= 64; }),
            "..-64,-inf,64..,inf");
  EXPECT_EQ(traced(DType::float16, 3.5, [](Number x) { return x >= 3 && x <= 4; }), "3..4");
  EXPECT_EQ(traced(DType::float32, 2.5, [](Number x) { return x - std::floor(x) == 0.5; }), "tie");
  EXPECT_EQ(traced(DType::float16, 2.5, [](Number x) { return x == 2.5; }), "2.5");
}

TEST(Edges, IncludeTheirRangeAndCanBeReadBack) {
  using Limits = std::numeric_limits<double>;
  for (const Number end : {0.1L, 88.7228394L, 99999.5L, Number{Limits::max()},
                           Number{Limits::min()}, Number{Limits::denorm_min()}}) {
    for (const Number value : {end, -end})
      EXPECT_TRUE(
          Condition::parse("values", engine::range_text({value, value}, false)).admits(value))
          << value;
  }
}

Conditions region(std::initializer_list<std::pair<const char*, const char*>> pairs) {
  Conditions conditions;
  for (const auto& [feature, values] : pairs)
    conditions.push_back(Condition::parse(feature, values));
  return conditions;
}

TEST(Regions, AreJoinedWithoutChangingWhatTheyCover) {
  std::vector<Conditions> regions{region({{"dtype", "float16"}, {"k", "5.."}}),
                                  region({{"dtype", "float16"}, {"k", "9.."}, {"rank", "3"}}),
                                  region({{"dtype", "float32"}, {"k", "5.."}}),
                                  region({{"dtype", "float64"}, {"k", "3.."}})};
  engine::simplify_union(regions, dtypes::floats());
  ASSERT_EQ(regions.size(), 2);
  EXPECT_EQ(region_text(regions[0]), "dtype = float32,float16 and k >= 5");
  EXPECT_EQ(region_text(regions[1]), "dtype = float64 and k >= 3");
}

TEST(Regions, ReadAsPeopleWouldWriteThem) {
  EXPECT_EQ(region_text(region(
                {{"k%8", "1..7"}, {"opset", "..18"}, {"axis", "..-1,1.."}, {"values", "nan"}})),
            "k % 8 != 0 and opset <= 18 and axis != 0 and contains NaN");
  EXPECT_EQ(region_text(region({{"values", ".."}})), "contains a number");
}

}  // namespace
}  // namespace opconform
