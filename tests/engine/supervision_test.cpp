#include <gmock/gmock.h>

#include "framework/cli/backend_argument.hpp"
#include "framework/engine/worker_executor.hpp"
#include "tests/support/program.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Outcome;

class Supervision : public ::testing::Test {
 protected:
  static std::string backend(const std::string& does) {
    return testing::test_backend("unruly") + ",does=" + does;
  }

  Outcome run(const std::string& does) const {
    return workspace.run(
        backend(does), {"--op", "assign", "--dtype", "float32", "--cases", "40", "--timeout", "1"});
  }

  /// Its one finding has this kind and message, and has shrunk to three elements.
  Outcome expect_finding(const std::string& does, const std::string& kind,
                         const std::string& message) const {
    Outcome outcome = run(does);
    EXPECT_EQ(outcome.exit, 1) << outcome.output;
    EXPECT_EQ(outcome.findings().size(), 1) << outcome.output;
    const nlohmann::json finding = outcome.findings().at(0);
    EXPECT_EQ(finding["kind"], kind) << outcome.output;
    EXPECT_THAT(finding.value("message", ""), HasSubstr(message));
    EXPECT_EQ(finding["case"]["inputs"][0]["shape"], nlohmann::json::array({3}));
    EXPECT_GT(outcome.report["summary"]["passed"], 0) << "the run goes on";
    return outcome;
  }

  /// The earlier calls in the case file of a finding, which fails with them and passes without.
  nlohmann::json history_of(const std::string& does, const std::string& kind) const {
    const Outcome outcome = workspace.run(
        backend(does),
        {"--op", "abs,assign", "--dtype", "float32", "--cases", "100", "--jobs", "1"});
    nlohmann::json finding = outcome.findings("assign", kind).at(0);
    EXPECT_EQ(finding["shrink"]["confirmed"], true) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("which its case file lists"));
    const Outcome replayed = workspace.replay(workspace.case_file(finding), backend(does));
    EXPECT_EQ(replayed.findings("assign", kind).size(), 1) << replayed.output;
    nlohmann::json history = finding["case"]["after"];
    finding["case"].erase("after");
    const std::string alone = workspace.write("alone.json", finding["case"].dump());
    EXPECT_EQ(workspace.replay(alone, backend(does)).exit, 0) << does;
    return history;
  }

  testing::Workspace workspace;
};

TEST_F(Supervision, ReportsHowAWorkerDied) {
  expect_finding("exit", "crash", "exited with status 7");
  expect_finding("overflow_stack", "crash", "SIGSEGV");
  expect_finding("break_down", "crash", "device lost");
  const Outcome aborted = expect_finding("abort", "crash", "SIGABRT");
  EXPECT_THAT(aborted.output, HasSubstr("last words \\x1b[2J"));
  EXPECT_THAT(aborted.findings()[0]["log"].get<std::string>(), HasSubstr("unruly.so("));
  EXPECT_GT(aborted.report["summary"]["skipped"], 0) << "it steers around the crash";
}

TEST_F(Supervision, ShrinksAHangThatUsesNoProcessor) {
  expect_finding("sleep", "hang", "within 1 s");
}

TEST_F(Supervision, DoesNotTakeASlowCallForAHangAfterARealOne) {
  const std::string known = workspace.write("known.json", R"({"format": 1, "rules": [
      {"backend": "*", "op": "assign", "kind": "hang", "when": {"elements": 3}, "reason": "stuck"}]})");
  const Outcome outcome =
      workspace.run(backend("hang_or_dawdle"), {"--op", "assign", "--dtype", "float32", "--cases",
                                                "110", "--timeout", "3", "--known", known});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["known"], 0);
}

TEST_F(Supervision, ASlowCallRaisesTheShortLimitOnlyAsFarAsItsExecutorCounts) {
  const engine::Backend slow(cli::resolve_backend(backend("dawdle"), false), testing::catalog(),
                             std::chrono::seconds(20));
  const engine::OpSupport& op = *slow.support(testing::catalog().named("assign"));
  const Case call = testing::call_of("assign", {testing::row(DType::float32, {1, 2, 3})});
  const spec::Assessment assessment = testing::assessment_of(call);
  const engine::Request request{call, assessment.signature, 0};
  const auto slowest_after = [&](engine::WorkerExecutor executor) {
    executor.select(op);
    executor.run({&request, 1});
    return op.slowest_nanoseconds[0].load();
  };
  EXPECT_EQ(slowest_after(engine::WorkerExecutor(slow, std::chrono::milliseconds(2))), 2'000'000);
  EXPECT_GE(slowest_after(engine::WorkerExecutor(slow)), 50'000'000);
}

TEST_F(Supervision, DoesNotSeekTheSizeAtWhichMemoryRunsOut) {
  const Outcome outcome = workspace.run(backend("lack_memory"), {"--op", "assign"});
  ASSERT_EQ(outcome.findings().size(), 1) << outcome.output;
  EXPECT_EQ(outcome.findings()[0]["shrink"]["evaluations"], 0) << outcome.output;
  std::filesystem::rename(workspace.path("out"), workspace.path("first"));
  ASSERT_EQ(workspace.opconform({"accept", "first", "--known", "known.json"}).exit, 0);
  const std::vector<std::string> gate{"--op", "assign", "--seed", "1", "--known", "known.json"};
  EXPECT_EQ(workspace.run(backend("lack_memory"), gate).exit, 0);
  EXPECT_EQ(workspace.run(backend("refuse"), gate).exit, 1);
}

TEST_F(Supervision, ReportsBadAnswers) {
  expect_finding("refuse", "rejects_valid", "not today");
  expect_finding("forget_output", "wrong_shape", "got 0");
  expect_finding("absurd_shape", "wrong_shape", "9223372036854775807");
  expect_finding("negative_extent", "wrong_shape", "[-3]");
  expect_finding("absurd_rank", "wrong_shape", "got 0");
}

TEST_F(Supervision, BlamesTheCallThatMeddlesWithTheChannel) {
  expect_finding("send_word", "crash", "garbled");
  expect_finding("send_text", "crash", "garbled");
  EXPECT_THAT(expect_finding("close_descriptors", "crash", "exited with status 1").output,
              HasSubstr("opconform worker: "));
  const Outcome scribbled = run("scribble");
  EXPECT_EQ(scribbled.exit, 1);
  EXPECT_THAT(scribbled.findings("", "crash").at(0).value("message", ""), HasSubstr("garbled"));
}

TEST_F(Supervision, ReportsAChangedRoundingModeAndPutsItBack) {
  // Were it not put back, no later call would change it, and the case could not shrink.
  expect_finding("round_upward", "input_modified", "rounding mode");
}

TEST_F(Supervision, IgnoresAForkedChildThatReturnsFromTheKernel) {
  const Outcome outcome = run("fork_and_return");
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["summary"]["passed"], 40);
}

TEST_F(Supervision, EndsAWorkerAtItsMemoryLimit) {
  const std::string file = workspace.write("case.json", R"({"format": 1, "op": "assign", "inputs":
      [{"dtype": "float32", "shape": [3], "fill": 0}]})");
  const Outcome outcome = workspace.replay(file, backend("hog"), {"--memory-limit", "100"});
  EXPECT_EQ(outcome.findings().at(0)["kind"], "crash");
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("past its memory limit of 100 MiB"),
                                    HasSubstr(",memory_limit=100,")));
}

TEST_F(Supervision, GuardsBothEndsUnlessReadingAheadIsDeclared) {
  expect_finding("write_before", "out_of_bounds", "byte -4 of output 0");
  expect_finding("read_ahead", "out_of_bounds", "byte 12 of output 0");
  const Outcome declared = run("read_ahead,slack=1");
  EXPECT_EQ(declared.exit, 0) << declared.output;
  EXPECT_TRUE(declared.report["backends"][0]["checks_not_applied"].contains("reads_past_the_end"));
}

TEST_F(Supervision, KeepsAKernelsPrintsOutOfTheRun) {
  const Outcome outcome = run("flood");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_THAT(outcome.output, Not(HasSubstr("xxxx")));
  const Outcome endless = expect_finding("flood_for_ever", "hang", "within 1 s");
  EXPECT_LE(endless.findings()[0].value("log", "").size(), 4096);
}

TEST_F(Supervision, CountsUnsupportedCallsByReason) {
  const nlohmann::json cell = run("lack").report["coverage"][0];
  EXPECT_EQ(cell["cases"].get<int>() + cell["unsupported"].get<int>(), 40);
  EXPECT_EQ(cell["unsupported_reasons"]["too long"], cell["unsupported"]);
}

TEST_F(Supervision, SavesAFailureWithTheCallsThatLedToIt) {
  for (const auto& [does, kind] :
       {std::pair("fail_later", "wrong_value"), std::pair("crash_later", "crash")}) {
    const nlohmann::json history = history_of(does, kind);
    ASSERT_EQ(history.size(), 1) << does;
    EXPECT_EQ(history[0]["times"], 20) << does;
  }
  const nlohmann::json longer = history_of("fail_after_longer", "wrong_value");
  ASSERT_EQ(longer.size(), 1);
  EXPECT_GT(longer[0]["inputs"][0]["values"].size(), 100);
  const nlohmann::json other_op = history_of("fail_after_abs", "wrong_value");
  ASSERT_EQ(other_op.size(), 1);
  EXPECT_EQ(other_op[0]["op"], "abs");
}

TEST_F(Supervision, SpendsFewCallsOnAKernelThatIsOnlySlow) {
  const Outcome outcome = workspace.run(
      backend("dawdle_by_size"), {"--op", "assign", "--cases", "12", "--timeout", "0.3",
                                  "--fail-fast", "--where", "rank=1", "extent=40000..900000"});
  EXPECT_EQ(outcome.findings("assign", "hang").size(), 1) << outcome.output;
  EXPECT_LT(std::filesystem::file_size(workspace.path("calls")), 40);
}

TEST_F(Supervision, KeepsAFailureThatNothingBringsBack) {
  const Outcome outcome = run("fail_once");
  EXPECT_EQ(outcome.exit, 1);
  ASSERT_EQ(outcome.findings().size(), 1) << outcome.output;
  EXPECT_EQ(outcome.findings()[0]["shrink"]["confirmed"], false);
  EXPECT_THAT(outcome.output, HasSubstr("it is flaky"));
}

TEST_F(Supervision, SavesALeakWithEnoughCallsToShowIt) {
  EXPECT_FALSE(history_of("leak,memory_limit=60", "crash").empty());
}

TEST_F(Supervision, SpendsFewWorkersOnABackendThatAlwaysCrashes) {
  const Outcome outcome = workspace.run(backend("always_abort"));
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(outcome.findings("", "crash").size(), 16) << "one for each op";
  EXPECT_EQ(outcome.report["complete"], true);
  const auto loads = std::filesystem::file_size(workspace.path("loads"));
  EXPECT_LT(loads, outcome.report["summary"]["cases"].get<int>() + 16 * 30);

  // Under a launcher a worker counts as slow to start.
  const Outcome slow = workspace.run(backend("always_abort"), {"--launcher", "env", "--jobs", "1"});
  EXPECT_EQ(slow.exit, 1);
  EXPECT_EQ(slow.findings("", "crash").size(), 13);
  EXPECT_THAT(slow.report.value("cut_short", ""), HasSubstr("every call of unruly"));
}

TEST_F(Supervision, ExplainsVariantsAndRunsControls) {
  const nlohmann::json finding =
      expect_finding("fail_when_old", "rejects_valid", "too old").findings().at(0);
  EXPECT_EQ(finding["when"]["opset"], "..18");
  EXPECT_EQ(finding["controls"]["eager"], "passed");
}

TEST_F(Supervision, ExplainsABackendThatDiesWhileLoading) {
  const Outcome outcome = run("die_loading");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("the worker was killed by SIGABRT"));
  EXPECT_THAT(run("exit_loading").output, HasSubstr("the worker exited with status 0"));
  const Outcome stuck = workspace.run(backend("hang_loading"), {"--load-timeout", "0.3"});
  EXPECT_EQ(stuck.exit, 2);
  EXPECT_THAT(stuck.output, HasSubstr("still loading after 0.3 s"));
}

TEST_F(Supervision, ReplaysUnderTheDebugger) {
  const std::string file = workspace.case_file(run("abort").findings().at(0));
  const Outcome outcome = workspace.replay(file, backend("abort"), {"--debug"});
  EXPECT_EQ(outcome.exit, 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("Program received signal SIGABRT"));
}

}  // namespace
}  // namespace opconform
