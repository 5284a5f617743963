#include <gmock/gmock.h>

#include "framework/core/condition.hpp"
#include "framework/engine/value_census.hpp"
#include "tests/support/program.hpp"

namespace opconform {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using testing::Outcome;

const std::string planted = testing::test_backend("planted");

TEST(Coverage, CountsWhatWasJudgedAndNamesWhatWasNeverReached) {
  const Outcome outcome =
      testing::Workspace().run(planted, {"--op", "pad", "--dtype", "float32", "--cases", "100",
                                         "--where", "mode=edge,wrap", "rank=2", "values=1..2"});
  const json cell = outcome.report["coverage"][0];
  const json& reach = cell["reach"];
  EXPECT_EQ(reach["mode"]["edge"].get<int>() + reach["mode"]["wrap"].get<int>(), cell["cases"]);
  EXPECT_EQ(reach["mode"]["reflect"], 0);
  EXPECT_EQ(reach["rank"], json({{"2", cell["cases"]}}));
  EXPECT_EQ(reach["values"]["nan"], 0);
  EXPECT_GT(reach["layout"]["stepped"], 0);
  EXPECT_GT(reach["pads"]["..-1"], 0);
  EXPECT_THAT(outcome.output,
              HasSubstr("never reached: mode = constant (pad), mode = reflect (pad)"));
}

TEST(Coverage, ClassesValuesByTheirBitsAsConditionsDoByTheirNumbers) {
  for (const DType dtype : dtypes::all()) {
    const DTypeInfo& type = info(dtype);
    for (const Number value : std::initializer_list<Number>{
             0, -0.0, 1, -1, infinity, -infinity, not_a_number, type.lowest, type.highest,
             type.format.min_normal, -type.format.min_subnormal()}) {
      if (is_integral(dtype) && !std::isfinite(value)) continue;
      Tensor tensor(dtype, {70});
      for (int64_t lane = 0; lane < tensor.lanes(); ++lane) tensor.set(lane, value);
      const auto place = std::ranges::find(value_classes, value_class(tensor.number(0), dtype)) -
                         value_classes.begin();
      EXPECT_EQ(engine::value_classes_in(tensor), uint64_t{1} << place)
          << name(dtype) << " " << value;
      EXPECT_NE(engine::possible_value_classes(dtype) >> place & 1, 0)
          << name(dtype) << " " << value;
    }
  }
}

class Gates : public ::testing::Test {
 protected:
  Outcome run(std::vector<std::string> more, const std::string& bugs = "") const {
    more.insert(more.end(),
                {"--op", "exp,sin,tanh", "--dtype", "float32", "--cases", "40", "--jobs", "1"});
    return workspace.run(planted + ",bug=" + bugs, more);
  }
  Outcome require(const std::string& line) const {
    return run({"--require",
                workspace.write("table.json", R"({"format": 1, "require": [)" + line + "]}")});
  }

  testing::Workspace workspace;
};

TEST_F(Gates, UnsupportedCasesDoNotCountTowardTheMinimum) {
  EXPECT_EQ(run({"--min-cases", "80"}).exit, 0);
  const Outcome outcome = run({"--min-cases", "81"});
  EXPECT_EQ(outcome.exit, 4);
  EXPECT_EQ(outcome.report["gates"]["unmet"][0]["gate"], "min_cases");
  EXPECT_EQ(run({"--min-cases", "81"}, "exp_8_ulp_off").exit, 1);
}

TEST_F(Gates, EachRequiredPairMustBeJudged) {
  EXPECT_EQ(require(R"({"op": ["Exp", "tanh"], "dtypes": "float32"})").exit, 0);
  const Outcome lacking = require(R"({"op": "sin", "dtypes": ["float32"]})");
  EXPECT_EQ(lacking.exit, 4);
  EXPECT_THAT(lacking.output,
              HasSubstr("sin is required in float32, and was not judged (unsupported"));
  EXPECT_THAT(require(R"({"op": "exp", "dtypes": "float64"})").output, HasSubstr("not selected"));
  EXPECT_EQ(require(R"({"backend": "plantd", "op": "exp", "dtypes": "float32"})").exit, 4);
  EXPECT_EQ(require(R"({"op": "epx", "dtypes": "float32"})").exit, 2);
  EXPECT_EQ(require(R"({"op": "exp", "dtypes": "bool"})").exit, 2);
}

TEST_F(Gates, FailFastStopsAtTheFirstFinding) {
  const Outcome outcome = run({"--fail-fast"}, "exp_8_ulp_off+tanh_overflows");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(outcome.findings().size(), 1);
  const json& summary = outcome.report["summary"];
  EXPECT_EQ(summary["failed"], 1);
  EXPECT_EQ(summary["cases"].get<int>() + summary["not_run"].get<int>(), 80);
  EXPECT_THAT(outcome.output, HasSubstr("Cut short"));
  EXPECT_FALSE(run({"--fail-fast"}).report.contains("cut_short"));
}

TEST_F(Gates, ATimeBudgetMarksTheReport) {
  const Outcome outcome = workspace.run(
      planted,
      {"--op", "exp", "--cases", "10000000", "--time-budget", "0.5", "--min-cases", "10000000"});
  EXPECT_EQ(outcome.exit, 4);
  EXPECT_THAT(outcome.report["cut_short"].get<std::string>(), HasSubstr("time budget"));
  EXPECT_GT(outcome.report["summary"]["not_run"], 20'000'000);
}

class Shards : public ::testing::Test {
 protected:
  /// `before` is settings of variables.
  Outcome run(std::vector<std::string> more, std::vector<std::string> before = {}) const {
    before.insert(before.begin(), "env");
    before.insert(before.end(),
                  {testing::build_path("bin/opconform"), "run", "--backend", backend, "--op",
                   "exp,pad,sin", "--dtype", "float32,float64,int32", "--cases", "100"});
    before.insert(before.end(), more.begin(), more.end());
    return workspace.execute(before);
  }
  Outcome merge(std::vector<std::string> folders) const {
    folders.insert(folders.begin(), "merge");
    return workspace.opconform(folders);
  }

  std::string backend = planted;
  testing::Workspace workspace;
};

TEST_F(Shards, MergeIntoTheUnshardedReport) {
  backend += ",bug=pad_wraps_once+pad_reflect_repeats_edge+exp_drops_tail+exp_8_ulp_off";
  const std::string known = workspace.write("known.json", R"({"format": 1, "rules": [
      {"backend": "*", "op": "pad", "kind": ["wrong_value"], "when": {"mode": "wrap"}, "reason": "real"},
      {"backend": "*", "op": "pad", "kind": "crash", "reason": "stale"}]})");
  const Outcome whole = run({"--known", known, "--min-cases", "1000"});
  ASSERT_EQ(whole.exit, 1) << whole.output;
  for (const std::string index : {"1", "2", "3"}) {
    const Outcome shard =
        run({"--known", known, "--min-cases", "1000", "--shard", index + "/3", "--out", index});
    EXPECT_THAT(shard.output, HasSubstr("This is shard " + index));
    EXPECT_THAT(shard.output, Not(::testing::AnyOf(HasSubstr("STALE"), HasSubstr("UNMET"))));
  }
  const Outcome merged = merge({"3", "1/report.json", "2"});
  ASSERT_EQ(merged.exit, 1) << merged.output;
  EXPECT_EQ(json::diff(whole.report, merged.report), json::array());
  EXPECT_EQ(workspace.replay(workspace.case_file(merged.findings()[0]), backend).exit, 1);
}

TEST_F(Shards, ThatAreMissingRepeatedOrMismatchedAreRefused) {
  ASSERT_EQ(run({"--shard", "1/2", "--out", "a"}).exit, 0);
  ASSERT_EQ(run({"--shard", "2/2", "--out", "b"}).exit, 0);
  ASSERT_EQ(run({"--shard", "2/2", "--out", "seed", "--seed", "1"}).exit, 0);
  backend += ",fused=1";
  ASSERT_EQ(run({"--shard", "2/2", "--out", "option"}).exit, 0);
  EXPECT_EQ(merge({"a", "b"}).exit, 0);
  for (const auto& [folders, complaint] :
       std::map<std::vector<std::string>, std::string>{{{"a"}, "missing: 2"},
                                                       {{"a", "b", "a"}, "1/2 is repeated"},
                                                       {{"a", "seed"}, "differ in --seed"},
                                                       {{"a", "option"}, "options"}}) {
    const Outcome outcome = merge(folders);
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.output, HasSubstr(complaint));
    EXPECT_TRUE(outcome.report.is_null());
  }
}

TEST_F(Shards, AreReadFromGoogleTestAndSlurm) {
  const json last{{"index", 9}, {"count", 9}};
  const std::vector<std::string> googletest{"GTEST_TOTAL_SHARDS=9", "GTEST_SHARD_INDEX=8",
                                            "GTEST_SHARD_STATUS_FILE=status"};
  const Outcome idle = run({}, googletest);
  EXPECT_EQ(idle.exit, 0);
  EXPECT_EQ(idle.report["shard"], last);
  EXPECT_TRUE(std::filesystem::exists(workspace.path("status")));
  EXPECT_EQ(run({"--shard", "7/8"}, googletest).report["shard"]["count"], 8);
  std::vector<std::string> slurm{"SLURM_ARRAY_TASK_ID=17", "SLURM_ARRAY_TASK_COUNT=9",
                                 "SLURM_ARRAY_TASK_MIN=1", "SLURM_ARRAY_TASK_STEP=2"};
  EXPECT_EQ(run({}, slurm).report["shard"], last);
  slurm.emplace_back("SLURM_ARRAY_TASK_MAX=40");
  EXPECT_EQ(run({}, slurm).exit, 2);
  EXPECT_EQ(run({}, {"GTEST_TOTAL_SHARDS=2"}).exit, 2);
  for (const char* bad : {"0/2", "3/2", "2", "1/2/3", "a/b"})
    EXPECT_EQ(run({"--shard", bad}).exit, 2) << bad;
  EXPECT_EQ(run({"--shard", "1/2", "--seed", "random"}).exit, 2);
}

}  // namespace
}  // namespace opconform
