#include <gmock/gmock.h>

#include <sstream>

#include "tests/support/program.hpp"

namespace opconform {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using testing::Outcome;

class Commands : public ::testing::Test {
 protected:
  void expect_refusal(const Outcome& outcome, const std::string& message) const {
    EXPECT_EQ(outcome.exit, 2) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr(message));
  }

  const std::string example = testing::build_path("examples/c_backend/mylib.so");
  const std::string planted = testing::test_backend("planted");
  testing::Workspace workspace;
};

TEST_F(Commands, RunWritesTheReportOfTheContract) {
  const Outcome outcome = workspace.run(example, {"--op", "Exp", "--cases", "100", "--seed", "5"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  const nlohmann::json& report = outcome.report;
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["seed"], 5);
  EXPECT_EQ(report["backends"][0]["name"], "mylib");
  EXPECT_EQ(report["backends"][0]["version"], "1.0");
  EXPECT_EQ(report["backends"][0]["device"], "cpu");
  EXPECT_EQ(report["summary"]["cases"], 100);
  EXPECT_EQ(report["summary"]["passed"], 100);
  EXPECT_EQ(report["summary"]["unsupported"], 300);
  EXPECT_GT(report["summary"]["elements"], 65536);
  const nlohmann::json& cell = report["coverage"][0];
  EXPECT_EQ(cell["dtype"], "float32");
  EXPECT_GT(cell["worst_ulps"], 0.4);
  EXPECT_NEAR(cell["worst_share"], cell["worst_ulps"].get<double>() / 3, 0.01);
  EXPECT_THAT(outcome.output, HasSubstr("100%  100 of 100 cases"));
  EXPECT_THAT(outcome.output, Not(HasSubstr("\r")));
}

TEST_F(Commands, TimingsSplitABlockBetweenTheJudgeAndTheBackend) {
  const Outcome outcome = workspace.run(example, {"--op", "exp", "--cases", "1100", "--timings"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  const std::string heading = "elements  cell\n";
  ASSERT_THAT(outcome.output, HasSubstr(heading));
  std::istringstream row(outcome.output.substr(outcome.output.find(heading) + heading.size()));
  double total = 0, judge = 0, backend = 0;
  int64_t cases = 0, elements = 0;
  std::string cell;
  std::getline(row >> total >> judge >> backend >> cases >> elements >> std::ws, cell);
  EXPECT_EQ(cell, "exp float32 mylib");
  EXPECT_EQ(cases, 1100);
  EXPECT_EQ(elements, outcome.report["summary"]["elements"]);
  EXPECT_GT(std::min(judge, backend), 0);
  EXPECT_LT(std::max(judge, backend), total);
}

TEST_F(Commands, ReplayTellsOfAVariantThatMayBeMistyped) {
  const auto replay_with = [&](const std::string& key) {
    const std::string file = workspace.write(
        "case.json", R"({"format": 1, "op": "assign", "variant": {")" + key +
                         R"(": 18}, "inputs": [{"dtype": "f32", "shape": [3], "fill": 1}]})");
    return workspace.replay(file, testing::test_backend("unruly") + ",does=fail_when_old");
  };
  const Outcome in_capitals = replay_with("OpSet");
  EXPECT_EQ(in_capitals.exit, 1);
  EXPECT_THAT(in_capitals.output, Not(HasSubstr("ignored")));
  EXPECT_THAT(replay_with("opsett").output,
              HasSubstr("no variant 'opsett', so that is ignored; it has opset, control"));
}

TEST_F(Commands, NoPathOrNameStartsALineOrReachesTheTerminalRaw) {
  const std::string hostile = "a\x1b[2J\nPOSED";
  const std::string file = workspace.write(
      hostile + ".json",
      R"({"format": 1, "op": "assign", "inputs": [{"dtype": "f32", "shape": [3], "fill": 1}]})");
  const std::string backend = testing::test_backend("unruly") + ",does=refuse";
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"replay", file, "--backend", backend, "--out", hostile},
           {"accept", hostile, "--known", hostile + ".known"},
           {"export", file, "--format", "npy"},
           {"describe", hostile},
           {"replay", hostile + ".absent", "--backend", backend}}) {
    EXPECT_THAT(
        workspace.opconform(arguments).output,
        ::testing::AllOf(HasSubstr("POSED"), Not(HasSubstr("\nPOSED")), Not(HasSubstr("\x1b"))))
        << arguments[0];
  }
}

TEST_F(Commands, ShowABarOnATerminal) {
  const std::string command =
      testing::build_path("bin/opconform") + " run --cases 20 --backend " + example;
  EXPECT_THAT(
      workspace
          .execute({"env", "TERM=xterm", "script", "--quiet", "--command", command, "/dev/null"})
          .output,
      HasSubstr("[########################] 100%"));
}

TEST_F(Commands, ACaseDoesNotDependOnWhatElseIsSelected) {
  const auto tanh_cell = [&](const char* ops) {
    return workspace.run(planted, {"--op", ops, "--dtype", "float32", "--cases", "40"})
        .report["coverage"]
        .back();
  };
  EXPECT_EQ(tanh_cell("tanh"), tanh_cell("add,tanh"));
}

TEST_F(Commands, ARandomSeedIsPrintedAndRepeatable) {
  const Outcome first = workspace.run(example, {"--cases", "30", "--seed", "random"});
  const std::string seed = first.report["seed"].dump();
  EXPECT_THAT(first.output, HasSubstr("seed " + seed));
  EXPECT_EQ(workspace.run(example, {"--cases", "30", "--seed", seed}).report, first.report);
}

TEST_F(Commands, ThePrintedReplayCommandWorksAndAllowancesSilenceIt) {
  const std::string backend = planted + ",bug=exp_flushes_to_zero";
  const std::vector<std::string> selection{"--op",    "exp", "--dtype", "float32",
                                           "--cases", "100", "--out",   "it's out"};
  const Outcome outcome = workspace.run(backend, selection);
  ASSERT_THAT(outcome.output, HasSubstr("passes   with --allow flush_subnormals"));
  const size_t start = outcome.output.find("  replay   ") + 11;
  const std::string command =
      outcome.output.substr(start, outcome.output.find('\n', start) - start);
  EXPECT_EQ(workspace.execute({"sh", "-c", command}).exit, 1) << command;
  const Outcome allowed = workspace.execute({"sh", "-c", command + " --allow flush_subnormals"});
  EXPECT_EQ(allowed.exit, 0);
  EXPECT_THAT(allowed.output, HasSubstr("allowed: flush_subnormals"));
}

TEST_F(Commands, JudgingNothingIsNotAPass) {
  EXPECT_EQ(workspace.run(example, {"--op", "pad"}).exit, 4);
  EXPECT_EQ(workspace.run(planted, {"--op", "pad3d", "--where", "rank=1"}).exit, 4);
  EXPECT_EQ(workspace.run(example, {"--where", "layout=stepped"}).exit, 4);
}

TEST_F(Commands, BadUsageNamesTheCause) {
  expect_refusal(workspace.opconform({}), "a command is needed");
  expect_refusal(workspace.opconform({"run"}), "--backend is required");
  expect_refusal(workspace.run("./absent.so"), "does not exist");
  expect_refusal(workspace.run(workspace.write("text.so", "words")), "cannot load the backend");
  expect_refusal(workspace.run(example + ",speed=9"), "no option 'speed'");
  expect_refusal(workspace.run(example, {"--op", "sofmax"}), "did you mean 'softmax'?");
  expect_refusal(workspace.run(example, {"--dtype", "flaot32"}), "did you mean 'float32'?");
  expect_refusal(workspace.run(example, {"--where", "extant=3"}), "did you mean 'extent'?");
  expect_refusal(workspace.run(planted, {"--op", "pad", "--where", "mode=warp"}),
                 "did you mean 'wrap'?");
  expect_refusal(workspace.run(example, {"--allow", "tf31"}), "did you mean 'tf32'?");
  expect_refusal(workspace.run(example, {"--seed", "-1"}), "--seed takes");
  expect_refusal(workspace.run(example, {"--out", "text.so/below"}), "cannot make the folder");
}

TEST_F(Commands, AMistypedCommandOptionOrBackendGetsTheNearest) {
  expect_refusal(workspace.opconform({"rnu", "--backend", example}),
                 "unknown command 'rnu'; did you mean 'run'?");
  expect_refusal(workspace.opconform({"--verison"}), "did you mean '--version'?");
  expect_refusal(workspace.opconform({"run", "--bakend", example}),
                 "unknown option '--bakend'; did you mean '--backend'?");
  expect_refusal(workspace.run(example, {"--dtypes=float32"}), "did you mean '--dtype'?");
  expect_refusal(workspace.run(example, {"--where", "rank=1", "--sed", "3"}),
                 "did you mean '--seed'?");
  expect_refusal(workspace.run("eigne"), "unknown backend 'eigne'; did you mean 'eigen'?");
  expect_refusal(workspace.run(example, {"--known", "troch"}), "did you mean 'torch'?");
}

TEST_F(Commands, ABareNameIsShippedKnownFindingsUnlessAFileHasIt) {
  const std::vector<std::string> sqrt{"--op",    "sqrt", "--dtype", "float32",
                                      "--cases", "20",   "--known", "eigen"};
  workspace.write("eigen/README", "A checkout of the library is no known file.");
  EXPECT_FALSE(workspace.run("eigen", sqrt).report.at("rules").empty());
  std::filesystem::remove_all(workspace.path("eigen"));
  workspace.write("eigen", "not JSON");
  expect_refusal(workspace.run("eigen", sqrt), "eigen: ");
}

TEST_F(Commands, AProgramCopiedWithoutItsFolderSaysSo) {
  std::filesystem::create_directory(workspace.path("bin"));
  std::filesystem::copy(testing::build_path("bin/opconform"), workspace.path("bin"));
  expect_refusal(workspace.execute({"bin/opconform", "run", "--backend", example}),
                 "the worker is missing from");
}

TEST_F(Commands, ReplayChecksExpectedValuesAndValidity) {
  const auto exp_case = [&](const char* expected) {
    return workspace.write("exp.json",
                           std::string(R"({"format": 1, "op": "exp", "variant": {"opset": 21},
        "inputs": [{"dtype": "float32", "shape": [], "values": [0]}],
        "expected": [{"dtype": "float32", "shape": [], "values": [)") +
                               expected + "]}]}");
  };
  EXPECT_EQ(workspace.replay(exp_case("1"), example).exit, 0);
  expect_refusal(workspace.replay(exp_case("2"), example),
                 "exp.json: expected: the oracle does not accept it");
  const std::string invalid =
      workspace.write("cases/softmax.json", R"({"format": 1, "op": "softmax", "attrs": {"axis": 5},
      "inputs": [{"dtype": "float32", "shape": [2], "fill": 0}]})");
  EXPECT_EQ(workspace.replay(workspace.path("cases"), planted).exit, 0);
  expect_refusal(workspace.replay(invalid, "eigen"), "breaks rule C1 of softmax");
}

TEST_F(Commands, ListAndDescribe) {
  EXPECT_THAT(workspace.opconform({"list"}).output, ::testing::ContainsRegex("\narange +Range "));
  EXPECT_THAT(workspace.opconform({"list", "--backend", example}).output,
              HasSubstr("exp\n  dtypes      float32\n"));
  const std::string text = workspace.opconform({"describe", "Exp"}).output;
  EXPECT_THAT(text, HasSubstr("Within 3 ULP in float32"));
  EXPECT_THAT(workspace.opconform({"describe", "pad"}).output,
              HasSubstr("C2 there are two pads for each axis"));
}

}  // namespace
}  // namespace opconform
