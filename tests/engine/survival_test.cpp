// What a signal, a full disk or an earlier run leaves behind.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "reports/files.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

std::string unruly(const std::string& does) { return test_backend("unruly") + ",does=" + does; }

class Signals : public ::testing::Test, protected Workspace {
 protected:
  /// Starts the program, and returns once a worker and its child are stuck.
  void start(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), build_path("bin/opconform"));
    std::vector<char*> words(arguments.size() + 1);
    for (size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
    const std::string folder = path("");
    fs::remove(path("stuck"));
    judge_ = fork();
    if (judge_ == 0) {
      if (chdir(folder.c_str()) != 0) _exit(99);
      dup2(open("printed.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
      execv(words[0], words.data());
      _exit(99);
    }
    await_stuck(1);
  }

  void start_run(const std::string& does, const std::vector<std::string>& more = {}) {
    std::vector<std::string> arguments{"run",     "--backend", unruly(does), "--op", "assign",
                                       "--dtype", "float32",   "--jobs",     "1"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    start(arguments);
  }

  /// Until that many workers have got stuck, one after another.
  void await_stuck(size_t workers) {
    for (int tries = 0; tries < 6000; ++tries) {
      std::ifstream file(path("stuck"));
      stuck_.assign(std::istream_iterator<pid_t>(file), {});
      if (stuck_.size() >= 2 * workers) return;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    end_with(SIGKILL);
    FAIL() << "no worker got stuck";
  }

  /// The judge must die of the signal, and take its workers and their children with it.
  void end_with(int signal) {
    std::vector<int> watched;
    watched.reserve(stuck_.size());
    for (const pid_t pid : stuck_)
      watched.push_back(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
    kill(judge_, signal);
    int status = 0;
    waitpid(judge_, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal) << status;
    for (const int process : watched) {
      if (process < 0) continue;
      pollfd ending{process, POLLIN, 0};
      EXPECT_EQ(poll(&ending, 1, 10'000), 1) << "a process has outlived the judge";
      syscall(SYS_pidfd_send_signal, process, SIGKILL, nullptr, 0);
      close(process);
    }
  }

  json interrupted_report() const {
    json report = json::parse(reports::read_file(path("out/report.json")));
    EXPECT_EQ(report["complete"], false);
    EXPECT_EQ(report["interrupted"], true);
    EXPECT_THAT(reports::read_file(path("out/summary.md")),
                AllOf(HasSubstr("❌"), HasSubstr("(interrupted)")));
    EXPECT_THAT(reports::read_file(path("out/junit.xml")),
                HasSubstr("<failure message=\"interrupted by"));
    const Outcome valid =
        execute({"/usr/bin/python3", "-m", "jsonschema", "--instance",
                 write("copy.json", report.dump()), source_path("docs/report.schema.json")});
    EXPECT_EQ(valid.exit, 0) << valid.output;
    return report;
  }

  pid_t judge_ = 0;
  std::vector<pid_t> stuck_;
};

TEST_F(Signals, EndAStuckCallAndLeaveAnIncompleteReport) {
  for (const auto& [signal, name] : {std::pair(SIGINT, "SIGINT"), std::pair(SIGTERM, "SIGTERM")}) {
    start_run("fork_and_stick", {"--timeout", "1000"});
    end_with(signal);
    const json report = interrupted_report();
    EXPECT_THAT(report["cut_short"].get<std::string>(), HasSubstr(name));
    EXPECT_EQ(report["summary"]["cases"].get<int>() + report["summary"]["not_run"].get<int>(),
              1000);
    EXPECT_EQ(report["findings"], json::array());
    EXPECT_THAT(reports::read_file(path("printed.txt")), HasSubstr("Cut short"));
  }
}

TEST_F(Signals, KeepAFailureThatWasBeingShrunk) {
  start_run("fork_and_stick", {"--timeout", "0.5"});
  await_stuck(2);
  end_with(SIGINT);
  const json finding = interrupted_report()["findings"].at(0);
  EXPECT_EQ(finding["kind"], "hang");
  EXPECT_EQ(finding["shrink"]["finished"], false);
  EXPECT_EQ(replay(case_file(finding), unruly("sleep"), {"--timeout", "0.2"}).exit, 1);
}

TEST_F(Signals, DoNotBlameAWorkerThatASchedulerEndedFirst) {
  start_run("fork_and_stick");
  kill(stuck_[0], SIGTERM);
  end_with(SIGTERM);
  EXPECT_EQ(interrupted_report()["findings"], json::array());
}

TEST_F(Signals, LeaveAReportWhileLoadingAndInAReplay) {
  start_run("hang_loading");
  end_with(SIGTERM);
  EXPECT_EQ(interrupted_report()["summary"]["cases"], 0);
  write("case.json",
        R"({"format": 1, "op": "assign", "inputs": [{"dtype": "f32", "shape": [3], "fill": 0}]})");
  start({"replay", "case.json", "--backend", unruly("fork_and_stick"), "--out", "out"});
  end_with(SIGINT);
  EXPECT_EQ(interrupted_report()["backends"][0]["name"], "unruly");
}

TEST_F(Signals, KeepAMergeFromPassing) {
  start_run("fork_and_stick", {"--cases", "1001", "--shard", "1/2", "--out", "first"});
  end_with(SIGTERM);
  const Outcome second =
      run(unruly("fork_and_stick"),
          {"--op", "assign", "--dtype", "float32", "--cases", "1001", "--shard", "2/2",
           "--time-budget", "0.001", "--timeout", "0.1", "--out", "second"});
  const Outcome merged = opconform({"merge", "first", "second"});
  EXPECT_NE(merged.exit, 0) << second.output << merged.output;
  EXPECT_EQ(merged.report["interrupted"], true) << merged.output;
}

TEST_F(Signals, ASecondEndsAJudgeThatCannotFinish) {
  // Its standard output is a pipe that is full.
  ASSERT_EQ(mkfifo(path("printed.txt").c_str(), 0600), 0);
  const int pipe = open(path("printed.txt").c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  while (::write(pipe, "x", 1) == 1) {
  }
  start_run("fork_and_stick");
  kill(judge_, SIGINT);
  std::this_thread::sleep_for(std::chrono::seconds(3));
  ASSERT_EQ(waitpid(judge_, nullptr, WNOHANG), 0);
  end_with(SIGTERM);
  close(pipe);
}

TEST_F(Signals, NothingOutlivesAKilledJudge) {
  for (const char* does : {"fork_and_stick", "hang_loading"}) {
    start_run(does);
    // Memory with no name ends with the last process that maps it.
    EXPECT_THAT(
        reports::read_file("/proc/" + std::to_string(judge_) + "/maps"),
        AllOf(HasSubstr("/memfd:opconform"), Not(HasSubstr("/dev/shm")), Not(HasSubstr("SYSV"))));
    end_with(SIGKILL);
  }
}

class OutFolder : public ::testing::Test, protected Workspace {
 protected:
  Outcome run_into_kept(const std::string& does) const {
    return run(unruly(does),
               {"--op", "assign", "--dtype", "float32", "--cases", "30", "--out", "kept"});
  }

  std::map<std::string, std::string> contents(const std::string& folder) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(path(folder))) {
      if (entry.is_regular_file())
        files[entry.path().lexically_relative(path(folder))] = reports::read_file(entry.path());
    }
    return files;
  }

  /// Runs the command `before`, and then the program.
  Outcome in_shell(const std::string& before, const std::string& arguments) const {
    return execute({"bash", "-c", "set -o pipefail; " + before + "; \"$0\" " + arguments,
                    build_path("bin/opconform")});
  }
};

TEST_F(OutFolder, LosesItsOldCasesAndNothingElse) {
  ASSERT_EQ(run_into_kept("refuse").exit, 1);
  const auto [first_name, first_text] = *contents("kept/cases").begin();
  write("kept/cases/copy.json", first_text);
  write("kept/notes.txt", "mine");
  ASSERT_EQ(run_into_kept("forget_output").exit, 1);
  auto cases = contents("kept/cases");
  EXPECT_EQ(cases.erase("copy.json"), 1);
  ASSERT_EQ(cases.size(), 1);
  const auto [name, text] = *cases.begin();
  EXPECT_NE(name, first_name);

  write("kept/cases/" + name, "// Edited.\n" + text);
  const Outcome clean = run_into_kept("lack");
  EXPECT_EQ(clean.exit, 0);
  EXPECT_THAT(clean.output, HasSubstr("not of this report, and left in place: kept/cases/" + name +
                                      " and 1 more"));
  EXPECT_EQ(contents("kept")["notes.txt"], "mine");
}

TEST_F(OutFolder, KeepsAnEditedCaseWhoseFindingComesAgain) {
  ASSERT_EQ(run_into_kept("refuse").exit, 1);
  auto cases = contents("kept/cases");
  const auto [name, text] = *cases.begin();
  for (const std::string number : {"1", "2"}) {
    const std::string edited = ("// Note " + number + "\n").append(text);
    write("kept/cases/" + name, edited);
    cases[fs::path(name).replace_extension("edited-" + number + ".json")] = edited;
    EXPECT_THAT(run_into_kept("refuse").output, HasSubstr(".edited-"));
  }
  run_into_kept("refuse");
  EXPECT_EQ(contents("kept/cases"), cases);
}

TEST_F(OutFolder, KeepsTheCasesThatAreReplayedIntoIt) {
  ASSERT_EQ(run_into_kept("refuse").exit, 1);
  const auto cases = contents("kept/cases");
  EXPECT_EQ(opconform({"replay", "kept/cases", "--backend", unruly("flood"), "--out", "kept"}).exit,
            0);
  EXPECT_EQ(contents("kept/cases"), cases);
  EXPECT_EQ(run_into_kept("lack").exit, 0);
  EXPECT_TRUE(contents("kept/cases").empty());
}

TEST_F(OutFolder, IsRefusedIfAFileOfTheUsersIsInTheWay) {
  for (const auto& [name, text] : std::map<std::string, std::string>{
           {"summary.md", "## Notes on opconform: what we found\n"},
           {"report.json", R"({"format": 2, "seed": 7})"},
           {"junit.xml", R"(<?xml version="1.0"?><testsuite name="opconform"/>)"},
           {"report.html", "<!DOCTYPE html><title>opconform and us</title>"}}) {
    const std::string file = write("kept/" + name, text);
    const Outcome outcome = run_into_kept("refuse");
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.output, AllOf(HasSubstr(name + " is in the way"), Not(HasSubstr("100%"))));
    EXPECT_THAT(contents("kept"), ::testing::ElementsAre(::testing::Pair(name, text)));
    fs::remove(file);
  }
}

TEST_F(OutFolder, IsRefusedBeforeTheRunIfItCannotBeWritten) {
  // Even root cannot make a file there.
  const Outcome outcome = run(unruly("refuse"), {"--op", "assign", "--out", "/proc/self"});
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("cannot write in /proc/self"), Not(HasSubstr("100%"))));
}

TEST_F(OutFolder, StaysAsItWasWhenTheDiskFills) {
  ASSERT_EQ(run_into_kept("refuse").exit, 1);
  fs::rename(path("kept"), path("newer"));
  ASSERT_EQ(run_into_kept("forget_output").exit, 1);
  write("kept/known.json", R"({"format": 1, "rules": []})" + std::string(8100, ' '));
  const auto before = contents("kept");
  // There is room for a case, junit.xml and summary.md, but not for the page.
  const Outcome merged = in_shell("ulimit -f 8", "merge newer --out kept");
  EXPECT_EQ(merged.exit, 2);
  EXPECT_THAT(merged.output,
              AllOf(HasSubstr("FAIL rejects_valid"), HasSubstr("cannot write kept/report.html")));
  const Outcome accepted = in_shell("ulimit -f 8", "accept newer --known kept/known.json");
  EXPECT_EQ(accepted.exit, 2);
  EXPECT_THAT(accepted.output, HasSubstr("known.json: File too large"));
  EXPECT_EQ(contents("kept"), before);
}

TEST_F(OutFolder, IsWrittenThoughNobodyReadsTheOutput) {
  for (const char* sink : {">/dev/full", "2>&1 | true"}) {
    const Outcome outcome =
        in_shell("true", "run --op assign --cases 30 --backend " + unruly("refuse") + " " + sink);
    EXPECT_EQ(outcome.exit, 1) << sink;
    EXPECT_EQ(outcome.findings().size(), 1) << sink;
  }
  EXPECT_EQ(in_shell("true", "describe exp >/dev/full").exit, 2);
}

}  // namespace
}  // namespace opconform::testing
