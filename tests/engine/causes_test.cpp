#include <gmock/gmock.h>

#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "framework/engine/accept.hpp"
#include "framework/engine/grouping.hpp"
#include "framework/engine/likeness.hpp"
#include "framework/engine/regions.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::call_of;
using testing::catalog;
using ::testing::ElementsAre;
using testing::row;

/// `when` is as for `--where`.
Finding finding(Case call, Kind kind, std::string_view when) {
  Finding made{.id = call.op, .backend = "mylib", .failure = {.kind = kind}};
  made.dtype = call.inputs[0]->tensor.dtype();
  made.smallest = std::move(call);
  for (const std::string& condition : split(when, ' ')) {
    const std::vector<std::string> sides = split(condition, '=');
    made.region.push_back(Condition::parse(sides[0], sides[1]));
  }
  if (find_condition(made.region, "values") == nullptr) made.indifferent = {"values"};
  made.inside = {40, 40};
  made.sharp = true;
  return made;
}

size_t causes_among(std::vector<Finding> findings) {
  return engine::group_findings(catalog(), std::move(findings)).size();
}

std::vector<std::string> likes_of(std::vector<Finding> findings) {
  engine::link_alike(catalog(), findings);
  std::vector<std::string> likes(findings.size());
  std::ranges::transform(findings, likes.begin(), &Finding::like);
  return likes;
}

TEST(Causes, AFindingInAFurtherRegionOfAnotherIsThatOne) {
  Finding narrow = finding(call_of("neg", {row(int8, {-128})}), Kind::wrong_value,  //
                           "dtype=int8 values=-128");
  const Finding wide =
      finding(call_of("neg", {row(float32, {0})}), Kind::wrong_value, "dtype=float32 values=zero");
  EXPECT_EQ(causes_among({narrow, wide}), 2);
  narrow.other_regions = {{wide.region[0]}};
  EXPECT_EQ(causes_among({narrow, wide}), 2);
  narrow.other_regions = {wide.region};
  EXPECT_EQ(causes_among({narrow, wide}), 1);
}

TEST(Causes, TwoSymptomsThatFillOneRegionAreOneFinding) {
  const auto of_axes = [](Kind kind, Number axis, const char* when) {
    return finding(call_of("reduce_sum", {Tensor(float32, {1, 1}), row(int64, {axis})}), kind,
                   when);
  };
  const Finding misshapen = of_axes(Kind::wrong_shape, -1, "axes=..-1");
  Finding refused = of_axes(Kind::rejects_valid, -2, "axes=..-1");
  EXPECT_EQ(causes_among({misshapen, refused}), 1);
  EXPECT_EQ(causes_among({misshapen, of_axes(Kind::rejects_valid, -2, "axes=..-2")}), 2);
  refused.inside = {40, 10};
  EXPECT_EQ(causes_among({misshapen, refused}), 2);
}

TEST(Causes, NearMissesAreOneWhereOneNeedsAllThatTheOtherDoes) {
  const auto needing = [](Number value, const char* allowances) {
    Finding made = finding(call_of("reduce_sum", {row(float16, {value, 1})}), Kind::inaccurate,
                           "dtype=float16 terms=2.. values=normal");
    made.needs = allowances;
    return made;
  };
  const Finding half = needing(2, "half_accumulation");
  EXPECT_EQ(causes_among({half, needing(3, "flush_subnormals,half_accumulation")}), 1);
  EXPECT_EQ(causes_among({half, needing(3, "flush_subnormals")}), 2);
}

TEST(Causes, ARuleForAnAllowanceKeepsItsSizesOnlyIfTheirEdgeIsClean) {
  Finding near_miss = finding(call_of("reduce_sum", {row(float16, {2, 1})}), Kind::inaccurate,
                              "dtype=float16 terms=2.. elements%4=2 reduced_axes=1..");
  const auto when = [&] {
    return region_text(engine::rule_for(catalog().named("reduce_sum"), near_miss).conditions);
  };
  near_miss.sharp = false;
  EXPECT_EQ(when(), region_text(near_miss.region));
  near_miss.needs = "half_accumulation";
  EXPECT_EQ(when(), "dtype = float16 and reduced_axes >= 1");
  near_miss.sharp = true;
  EXPECT_EQ(when(), region_text(near_miss.region));
}

TEST(Causes, ARuleWithAnAllowanceTakesAllFiniteValuesUnlessItsOwnAreSpecial) {
  const auto values = [](const char* region) {
    Finding near_miss =
        finding(call_of("reduce_sum", {row(float16, {2, 1})}), Kind::inaccurate, region);
    near_miss.sharp = false;
    near_miss.needs = "half_accumulation";
    return engine::rule_for(catalog().named("reduce_sum"), near_miss).conditions.at(0).text;
  };
  EXPECT_EQ(values("values=normal"), "-0.0,normal,subnormal,zero");
  EXPECT_EQ(values("values=1024..,inf"), "-0.0,inf,normal,subnormal,zero");
  EXPECT_EQ(values("values=subnormal"), "subnormal");
}

TEST(Causes, ARuleWithAnAllowanceCoversOtherMagnitudesButNoPlainlyWrongSum) {
  const spec::OpSpec& spec = catalog().named("reduce_sum");
  Finding near_miss = finding(call_of("reduce_sum", {row(float32, {2048, 2048})}), Kind::inaccurate,
                              "values=1024..");
  near_miss.sharp = false;
  near_miss.needs = "flush_subnormals";
  const engine::Regions rule =
      engine::known_regions({engine::rule_for(spec, near_miss)}, "mylib", spec);
  const Case call = call_of("reduce_sum", {row(float32, {0x1p-130, 0x1p-130})});
  const auto is_covered = [&](Number got) {
    const engine::Verdict verdict = testing::verdict_on(call, row(float32, {got}));
    return engine::cover(rule, spec::Call(spec, call), testing::assessment_of(call), verdict)
        .has_value();
  };
  ASSERT_EQ(testing::outcome_of(call, row(float32, {0})), "inaccurate flush_subnormals");
  EXPECT_TRUE(is_covered(0));
  EXPECT_FALSE(is_covered(1));
}

TEST(Causes, ARuleWithAnAllowanceCoversItsNearMissesBesideAnInfinity) {
  const spec::OpSpec& spec = catalog().named("mul");
  Finding near_miss = finding(call_of("mul", {row(float32, {0x1p-100}), row(float32, {0x1p-30})}),
                              Kind::inaccurate, "dtype=float32 values=normal");
  near_miss.sharp = false;
  near_miss.needs = "flush_subnormals";
  const engine::Regions rule =
      engine::known_regions({engine::rule_for(spec, near_miss)}, "mylib", spec);
  const Case call = call_of("mul", {row(float32, {2}), row(float32, {infinity})});
  const auto is_covered = [&](Kind kind, const char* allowance) {
    engine::Verdict verdict = testing::verdict_on(call, row(float32, {0}));
    verdict.failure->kind = kind;
    verdict.failure->allowance = allowance;
    return engine::cover(rule, spec::Call(spec, call), testing::assessment_of(call), verdict)
        .has_value();
  };
  EXPECT_TRUE(is_covered(Kind::inaccurate, "flush_subnormals"));
  EXPECT_FALSE(is_covered(Kind::inaccurate, "tf32"));
  EXPECT_FALSE(is_covered(Kind::wrong_value, ""));
}

TEST(Causes, ARuleWithAMessageNeedsNoSizes) {
  Finding refusal = finding(call_of("neg", {row(float32, {2, 1})}), Kind::rejects_valid,
                            "dtype=float32 elements=2..");
  refusal.wording = "*has no kernel*";
  EXPECT_EQ(engine::rule_for(catalog().named("neg"), refusal).conditions, refusal.region);
  refusal.sharp = false;
  const KnownRule rule = engine::rule_for(catalog().named("neg"), refusal);
  EXPECT_EQ(region_text(rule.conditions), "dtype = float32");
  EXPECT_EQ(rule.message, refusal.wording);
}

TEST(Causes, ARuleForAPatchyCrashCoversResultsThatChange) {
  Finding crash = finding(call_of("neg", {row(float32, {})}), Kind::crash, "extent=0");
  const auto kinds = [&] { return engine::rule_for(catalog().named("neg"), crash).kinds; };
  EXPECT_THAT(kinds(), ElementsAre(Kind::crash));
  crash.sharp = false;
  EXPECT_THAT(kinds(), ElementsAre(Kind::crash, Kind::nondeterministic));
}

TEST(Causes, ARuleForAWildAccessCoversItOnAGuardPageOrOffOne) {
  Finding wild = finding(call_of("neg", {row(float32, {})}), Kind::crash, "extent=0");
  const auto kinds = [&] { return engine::rule_for(catalog().named("neg"), wild).kinds; };
  wild.failure.message = "the worker was killed by SIGFPE";
  EXPECT_THAT(kinds(), ElementsAre(Kind::crash));
  wild.failure.message = "the worker was killed by SIGSEGV";
  EXPECT_THAT(kinds(), ElementsAre(Kind::crash, Kind::out_of_bounds));
  wild.failure = {Kind::out_of_bounds, "wrote byte 4 of output 0, which has 4 bytes"};
  EXPECT_THAT(kinds(), ElementsAre(Kind::out_of_bounds));
  wild.sharp = false;
  EXPECT_THAT(kinds(), ElementsAre(Kind::out_of_bounds, Kind::crash, Kind::nondeterministic));
}

TEST(Likeness, LinksOpsWhoseRegionsHoldEachOthersCases) {
  const auto empty = [](const char* op, Kind kind, const char* when) {
    return finding(call_of(op, {row(float32, {})}), kind, when);
  };
  EXPECT_THAT(likes_of({empty("reduce_l1", Kind::crash, "extent=0 axes=omitted"),
                        empty("reduce_l2", Kind::wrong_shape, "extent=0 axes=omitted"),
                        empty("reduce_max", Kind::crash, "elements=0"),
                        empty("reduce_sum", Kind::crash, "terms=0"),
                        finding(call_of("sqrt", {row(float32, {1})}), Kind::crash, "rank=1")}),
              ElementsAre("", "", "reduce_l1", "reduce_l1", ""));
}

TEST(Likeness, TellsDtypesAndRefusalsApart) {
  const auto refusal = [](const char* op, DType dtype, const char* wording) {
    Finding made = finding(call_of(op, {row(dtype, {1})}), Kind::rejects_valid,
                           "rank=1 dtype=" + std::string(name(dtype)));
    made.wording = wording;
    return made;
  };
  EXPECT_THAT(
      likes_of({refusal("abs", float32, "*no kernel*"), refusal("exp", float64, "*no kernel*"),
                refusal("log", float32, "*too few axes*"), refusal("neg", float32, "*no kernel*")}),
      ElementsAre("", "", "", "abs"));
}

}  // namespace
}  // namespace opconform
