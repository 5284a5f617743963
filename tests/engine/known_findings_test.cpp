#include <gmock/gmock.h>

#include "framework/engine/symptom.hpp"
#include "reports/files.hpp"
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

TEST_F(KnownFindings, RefuseAnExampleThatIsNoCase) {
  const Outcome outcome = run("exp_8_ulp_off", R"("kind": "inaccurate", "example": {"format": 1,
      "op": "exp", "attrs": {"bogus": 1}, "inputs": [{"dtype": "f32", "shape": [], "fill": 1}]})");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("rules[0].example: unknown attribute of exp 'bogus'"));
}

TEST_F(KnownFindings, TakeAListOfNumbersForOneShape) {
  const auto covers = [&](const std::string& shapes, const std::string& shape) {
    const std::string known = workspace.write(
        "known.json", R"({"format": 1, "rules": [{"backend": "*", "op": "assign", "reason": "",
            "kind": "rejects_valid", "when": {"shape": )" +
                          shapes + "}}]}");
    const std::string file = workspace.write(
        "case.json", R"({"format": 1, "op": "assign", "inputs": [{"dtype": "f32", "fill": 1,
            "shape": )" + shape +
                         "}]}");
    return workspace
               .replay(file, testing::test_backend("unruly") + ",does=refuse", {"--known", known})
               .exit == 0;
  };
  EXPECT_TRUE(covers("[3, 4]", "[3, 4]"));
  EXPECT_FALSE(covers("[3, 4]", "[4]"));
  EXPECT_TRUE(covers(R"([[], "3x4", [5]])", "[5]"));
}

TEST_F(KnownFindings, HaveAnErrorCeiling) {
  EXPECT_EQ(run("exp_8_ulp_off", R"("kind": "inaccurate", "max_ulps": 10)").exit, 0);
  EXPECT_EQ(run("exp_8_ulp_off", R"("kind": "inaccurate", "max_ulps": 5)").exit, 1);
}

TEST_F(KnownFindings, CoverOnlyWhatTheirAllowanceExplains) {
  const std::string flushing = R"("kind": "inaccurate", "allowance": "flush_subnormals)";
  EXPECT_EQ(run("exp_flushes_to_zero", flushing + '"').exit, 0);
  EXPECT_EQ(run("exp_8_ulp_off", flushing + '"').exit, 1);
  EXPECT_EQ(run("exp_8_ulp_off", flushing + R"(,ulps:exp=10")").exit, 0);
  EXPECT_EQ(run("exp_flushes_to_zero", R"("kind": "inaccurate", "allowance": "tf32")").exit, 1);
}

TEST_F(KnownFindings, CoverOnlyRefusalsWithTheirMessage) {
  const auto exit_with = [&](const std::string& glob) {
    const std::string file =
        workspace.write("known.json", R"({"format": 1, "rules": [{"backend": "*",
        "op": "assign", "kind": "rejects_valid", "reason": "", "message": ")" +
                                          glob + R"("}]})");
    return workspace
        .run(testing::test_backend("unruly") + ",does=refuse",
             {"--op", "assign", "--dtype", "float32", "--cases", "40", "--known", file})
        .exit;
  };
  EXPECT_EQ(exit_with("*today*"), 0);
  EXPECT_EQ(exit_with("*tomorrow*"), 1);
}

TEST(Wording, LeavesOutWhatChangesFromCallToCall) {
  const auto wording = [](const char* message) {
    return engine::wording_of({Kind::rejects_valid, message});
  };
  EXPECT_EQ(wording("/src/pool.cc:79 cannot pool [2, 3] of 'Half'\nalong this axis"),
            "*cannot pool*of*along this axis*");
  EXPECT_EQ(wording("one two three four five six seven eight nine"),
            "*two three four five six seven eight nine*");
  EXPECT_EQ(wording("error 7"), "");
}

TEST_F(KnownFindings, AreCheckedForMistakes) {
  EXPECT_THAT(run("", R"("kind": "inaccurate", "allowance": "tf23")").output,
              HasSubstr("rules[0].allowance: unknown allowance 'tf23'"));
  EXPECT_THAT(run("", R"("kind": "crush")").output,
              HasSubstr("rules[0].kind: unknown kind 'crush'; did you mean 'crash'?"));
  const Outcome outcome = run("", R"("kind": "crash", "when": {"rnak": 1})");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("rules[0]: unknown feature 'rnak'"));
}

class Accepting : public ::testing::Test {
 protected:
  Outcome run(const std::string& bugs, std::vector<std::string> more = {}) const {
    more.insert(more.end(), {"--op", "exp,pad", "--dtype", "float32", "--cases", "160"});
    if (std::filesystem::exists(known)) more.insert(more.end(), {"--known", known});
    return workspace.run(testing::test_backend("planted") + ",bug=" + bugs, more);
  }

  Outcome accept(std::vector<std::string> more = {}) const {
    // Each command starts by removing the last report.
    std::filesystem::copy_file(workspace.path("out/report.json"), workspace.path("seen.json"));
    more.insert(more.begin(), {"accept", "seen.json", "--known", known});
    return workspace.opconform(more);
  }

  const std::string three_bugs = "exp_clamps_in_vectors+pad_wraps_once+pad_edge_has_three_axes";
  testing::Workspace workspace;
  const std::string known = workspace.path("known.json");
};

TEST_F(Accepting, MakesOtherSeedsPassAndLeavesLaterFaultsRed) {
  const Outcome first = run(three_bugs);
  ASSERT_EQ(first.findings().size(), 3) << first.output;
  ASSERT_EQ(accept().exit, 0);
  for (const char* seed : {"1", "2"}) {
    const Outcome again = run(three_bugs, {"--seed", seed, "--fail-on-stale"});
    ASSERT_EQ(again.exit, 0) << again.output;
    ASSERT_EQ(again.findings().size(), 3);
    for (size_t i = 0; i < 3; ++i) EXPECT_EQ(again.findings()[i]["id"], first.findings()[i]["id"]);
  }
  for (const char* later :
       {"+exp_last_lane_repeats", "+exp_bad_table_range", "+pad_reflect_repeats_edge"})
    EXPECT_EQ(run(three_bugs + later).exit, 1) << later;
}

TEST_F(Accepting, ClaimsNothingOutsideWhatWasTried) {
  ASSERT_EQ(run("exp_8_ulp_off", {"--where", "rank=4"}).exit, 1);
  ASSERT_EQ(accept().exit, 0);
  EXPECT_EQ(run("exp_8_ulp_off", {"--where", "rank=4"}).exit, 0);
  EXPECT_EQ(run("exp_8_ulp_off", {"--where", "rank=2"}).exit, 1);
}

TEST_F(Accepting, GivesANearMissACeiling) {
  ASSERT_EQ(run("exp_8_ulp_off").exit, 1);
  ASSERT_EQ(accept().exit, 0);
  EXPECT_LE(nlohmann::json::parse(reports::read_file(known))["rules"][0].at("max_ulps"), 20);
  EXPECT_EQ(run("exp_8_ulp_off", {"--seed", "1"}).exit, 0);
  EXPECT_EQ(run("exp_8_ulp_off+exp_last_lane_repeats").exit, 1);
}

TEST_F(Accepting, TiesANearMissToItsAllowance) {
  ASSERT_EQ(run("exp_flushes_to_zero").exit, 1);
  ASSERT_EQ(accept().exit, 0);
  EXPECT_EQ(nlohmann::json::parse(reports::read_file(known))["rules"][0].at("allowance"),
            "flush_subnormals");
  EXPECT_EQ(run("exp_flushes_to_zero", {"--seed", "1"}).exit, 0);
}

TEST_F(Accepting, KeepsWhatTheUserWroteAndAddsEachRuleOnce) {
  const std::string head = R"({"format": 1, // mine
 "rules": [{"backend":"other", "op":"exp", "kind":"crash", "reason":"a ] in text"})";
  workspace.write("known.json", head + " /* why */ ]}");
  ASSERT_EQ(run("pad_wraps_once+exp_drops_tail").exit, 1);
  EXPECT_THAT(accept({"--id", "pad-*", "--reason", "\"quoted\""}).output,
              HasSubstr("added 1 rule "));
  EXPECT_THAT(workspace.opconform({"accept", "seen.json", "--known", known}).output,
              HasSubstr("added 1 rule "));
  const std::string text = reports::read_file(known);
  EXPECT_THAT(text, ::testing::StartsWith(head + ", /* why */"));
  EXPECT_THAT(workspace.opconform({"accept", "seen.json", "--known", known}).output,
              HasSubstr("added 0 rules"));
  EXPECT_EQ(workspace.opconform({"accept", "seen.json", "--known", known, "--id", "none"}).exit, 2);
  EXPECT_EQ(reports::read_file(known), text);
  EXPECT_THAT(run("pad_wraps_once").output, HasSubstr("reason   \"quoted\""));
}

TEST_F(Accepting, ARuleGoesStaleOnceItsFaultIsFixed) {
  ASSERT_EQ(run("pad_wraps_once").exit, 1);
  ASSERT_EQ(accept().exit, 0);
  const Outcome fixed = run("");
  EXPECT_EQ(fixed.exit, 0);
  EXPECT_THAT(fixed.output, HasSubstr("STALE pad"));
  EXPECT_EQ(fixed.report["rules"][0]["example"], "passes");
  EXPECT_EQ(run("", {"--fail-on-stale"}).exit, 1);
  // A run that never comes near the rule says nothing of it.
  EXPECT_EQ(run("", {"--fail-on-stale", "--where", "mode=edge"}).exit, 0);
}

TEST_F(KnownFindings, AnExampleKeepsARuleAliveThatNoDrawnCaseMeets) {
  const std::string rule =
      R"("kind": "wrong_value", "when": {"shape": "8x1x1x1x1x1x1x1x1"}, "example":
      {"format": 1, "op": "exp", "inputs": [{"dtype": "float32", "shape": [8,1,1,1,1,1,1,1,1], "fill": "-inf"}]})";
  const Outcome outcome = run("exp_clamps_in_vectors", rule);
  EXPECT_EQ(outcome.report["rules"][0]["example"], "fails");
  EXPECT_EQ(outcome.report["rules"][0]["stale"], false);
  EXPECT_THAT(outcome.output, HasSubstr("only in the rule's example"));
  EXPECT_EQ(outcome.report["summary"]["cases"], 150);
}

TEST_F(KnownFindings, ARuleWithNoExampleIsStaleIfCasesPassInsideIt) {
  const nlohmann::json rule = run("", minus_infinity).report["rules"][0];
  EXPECT_GT(rule["passes"], 0);
  EXPECT_EQ(rule["stale"], true);
  EXPECT_EQ(run("exp_clamps_in_vectors", minus_infinity).report["rules"][0]["stale"], false);
}

TEST_F(Accepting, SavedCasesReplayAsARegressionSuite) {
  ASSERT_EQ(run("pad_wraps_once+exp_drops_tail").exit, 1);
  std::filesystem::rename(workspace.path("out/cases"), workspace.path("suite"));
  const std::string planted = testing::test_backend("planted");
  EXPECT_EQ(workspace.replay("suite", planted, {"--min-cases", "2"}).exit, 0);
  EXPECT_EQ(workspace.replay("suite", planted, {"--min-cases", "3"}).exit, 4);
  EXPECT_EQ(workspace.replay("suite", planted + ",bug=pad_wraps_once").findings().size(), 1);
  ASSERT_EQ(accept().exit, 0);
  EXPECT_EQ(workspace.replay("suite", planted + ",bug=pad_wraps_once", {"--known", known}).exit, 0);
}

}  // namespace
}  // namespace opconform
