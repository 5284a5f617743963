#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace opconform {
namespace {

using ::testing::HasSubstr;
using testing::Outcome;

class KnownFindings : public ::testing::Test {
 protected:
  Outcome run(const std::string& bugs, const std::string& rule) const {
    const std::string file = workspace.write(
        "known.json",
        R"({"format": 1, "rules": [{"backend": "planted", "op": "exp", "reason": "because", )" +
            rule + "}]}");
    return workspace.run(testing::test_backend("planted") + ",bug=" + bugs,
                         {"--op", "exp", "--dtype", "float32", "--cases", "150", "--known", file});
  }

  const std::string minus_infinity =
      R"("kind": "wrong_value", "when": {"values": "-inf", "elements": "8.."})";
  testing::Workspace workspace;
};

TEST_F(KnownFindings, AreShownShrunkAndDoNotFailTheRun) {
  const Outcome outcome = run("exp_clamps_in_vectors", minus_infinity);
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  ASSERT_EQ(outcome.findings().size(), 1);
  EXPECT_EQ(outcome.findings()[0]["status"], "known");
  EXPECT_EQ(outcome.findings()[0]["case"]["inputs"][0]["shape"], nlohmann::json::array({8}));
  EXPECT_EQ(outcome.report["summary"]["failed"], 0);
  EXPECT_GT(outcome.report["summary"]["known"], 0);
  EXPECT_THAT(outcome.output, HasSubstr("reason   because"));
}

TEST_F(KnownFindings, DoNotHideAnotherWrongElementInTheSameCall) {
  const std::string file = workspace.write("both.json", R"({"format": 1, "op": "exp", "inputs": [
      {"dtype": "float32", "shape": [8], "values": ["-inf", 88.5, 0, 0, 0, 0, 0, 0]}]})");
  ASSERT_EQ(run("exp_clamps_in_vectors", minus_infinity).exit, 0);
  const auto replay = [&](const std::string& bugs) {
    return workspace
        .replay(file, testing::test_backend("planted") + ",bug=" + bugs,
                {"--known", workspace.path("known.json")})
        .exit;
  };
  EXPECT_EQ(replay("exp_clamps_in_vectors"), 0);
  EXPECT_EQ(replay("exp_clamps_in_vectors+exp_overflows_early"), 1);
}

TEST_F(KnownFindings, HaveAnErrorCeiling) {
  EXPECT_EQ(run("exp_8_ulp_off", R"("kind": "inaccurate", "max_ulps": 10)").exit, 0);
  EXPECT_EQ(run("exp_8_ulp_off", R"("kind": "inaccurate", "max_ulps": 5)").exit, 1);
}

TEST_F(KnownFindings, AreCheckedForMistakes) {
  EXPECT_THAT(run("", R"("kind": "crush")").output,
              HasSubstr("rules[0].kind: unknown kind 'crush'; did you mean 'crash'?"));
  const Outcome outcome = run("", R"("kind": "crash", "when": {"rnak": 1})");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("rules[0]: unknown feature 'rnak'"));
}

TEST(Findings, AFaultOfShapesDoesNotHideOneOfValues) {
  const Outcome outcome = testing::Workspace().run(
      testing::test_backend("planted") + ",bug=sqrt_by_reciprocal+sqrt_repeats_lone_last",
      {"--op", "sqrt", "--dtype", "float32"});
  std::set<std::string> values;
  for (const nlohmann::json& finding : outcome.findings())
    values.insert(finding["when"].value("values", "any"));
  EXPECT_EQ(values, (std::set<std::string>{"any", "inf"})) << outcome.output;
}

TEST(Findings, OneFaultInAnOpDoesNotHideTheNext) {
  const Outcome outcome =
      testing::Workspace().run(testing::test_backend("planted") +
                                   ",bug=pad_reflect_repeats_edge+pad_wraps_once+pad_ignores_value",
                               {"--op", "pad", "--dtype", "float32,int32"});
  std::set<std::string> modes;
  for (const nlohmann::json& finding : outcome.findings())
    modes.insert(finding["when"].value("mode", ""));
  EXPECT_EQ(modes, (std::set<std::string>{"constant", "reflect", "wrap"})) << outcome.output;
  EXPECT_EQ(outcome.findings().size(), 3) << outcome.output;
}

}  // namespace
}  // namespace opconform
