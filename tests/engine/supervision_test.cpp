#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace opconform {
namespace {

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

TEST_F(Supervision, ReportsBadAnswers) {
  expect_finding("refuse", "rejects_valid", "not today");
  expect_finding("forget_output", "wrong_shape", "got 0");
  expect_finding("absurd_shape", "wrong_shape", "9223372036854775807");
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
}

TEST_F(Supervision, CountsUnsupportedCallsByReason) {
  const nlohmann::json cell = run("lack").report["coverage"][0];
  EXPECT_EQ(cell["cases"].get<int>() + cell["unsupported"].get<int>(), 40);
  EXPECT_EQ(cell["unsupported_reasons"]["too long"], cell["unsupported"]);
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
  EXPECT_THAT(outcome.output, HasSubstr("its worker was killed by SIGABRT"));
}

TEST_F(Supervision, ReplaysUnderTheDebugger) {
  const std::string file = workspace.case_file(run("abort").findings().at(0));
  const Outcome outcome = workspace.replay(file, backend("abort"), {"--debug"});
  EXPECT_EQ(outcome.exit, 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("Program received signal SIGABRT"));
}

}  // namespace
}  // namespace opconform
