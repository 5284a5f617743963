#include <gmock/gmock.h>

#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class Launcher : public ::testing::Test {
 protected:
  Outcome unruly(const std::string& does, const std::string& launcher) const {
    return workspace.run(test_backend("unruly") + ",does=" + does,
                         {"--launcher", launcher, "--op", "assign", "--dtype", "float32", "--cases",
                          "12", "--where", "rank=1", "extent=1..6", "--timeout", "1"});
  }

  /// The one finding, which has shrunk to `elements`.
  static json expect_finding(const Outcome& outcome, const std::string& kind,
                             const std::string& message, int elements = 3) {
    EXPECT_EQ(outcome.findings().size(), 1) << outcome.output;
    json finding = outcome.findings().at(0);
    EXPECT_EQ(finding["kind"], kind);
    EXPECT_THAT(finding.value("message", ""), HasSubstr(message));
    EXPECT_EQ(finding["case"]["inputs"][0]["values"].size(), elements);
    return finding;
  }

  /// A launcher that runs a shell script, in which "$@" is the worker.
  std::string script(const std::string& text) const {
    return "sh " + workspace.write("launcher.sh", text);
  }

  Workspace workspace;
};

TEST_F(Launcher, GivesTheSameReportAsSharedMemoryDespiteChatter) {
  std::vector<std::string> arguments{"--op",    "sqrt,pad,matmul", "--dtype",
                                     "float32", "--cases",         "100"};
  const Outcome direct = workspace.run("eigen", arguments);
  // The pipe through cat hides the worker's status, as ssh does.
  arguments.insert(arguments.end(), {"--launcher", script("printf 'Welcome\\0\\n'; \"$@\" | cat")});
  const Outcome launched = workspace.run("eigen", arguments);
  ASSERT_EQ(launched.exit, direct.exit) << launched.output;
  EXPECT_EQ(launched.report["summary"], direct.report["summary"]);
  EXPECT_EQ(launched.findings().at(0)["case"], direct.findings().at(0)["case"]);
}

TEST_F(Launcher, TellsHowAWorkerEnded) {
  const std::string opaque = script("\"$@\" | cat");
  const json aborted = expect_finding(unruly("abort", opaque), "crash", "SIGABRT");
  EXPECT_THAT(aborted["log"].get<std::string>(), HasSubstr("last words"));
  expect_finding(unruly("exit", opaque), "crash", "exited with status 7");
  expect_finding(unruly("break_down", opaque), "crash", "device lost");
  expect_finding(unruly("read_ahead", opaque), "out_of_bounds", "output 0");
  EXPECT_EQ(unruly("flood", opaque).exit, 0);
}

TEST_F(Launcher, EndsAHungWorkerThatItCannotSignal) {
  // Each worker holds the lock, in a session of its own like one on another machine.
  const Outcome outcome =
      unruly("sleep", "setsid --fork --wait flock --shared " + workspace.path("lock"));
  expect_finding(outcome, "hang", "within 1 s");
  EXPECT_EQ(workspace.execute({"flock", "--timeout", "20", "lock", "true"}).exit, 0);
}

TEST_F(Launcher, IsRepeatedByTheArgumentInTheReport) {
  const json finding = unruly("refuse", "env LIST=a,b").findings().at(0);
  const std::string argument = finding["backend_argument"];
  EXPECT_THAT(argument, ::testing::EndsWith(",does=refuse,launcher=env LIST=a,b"));
  EXPECT_EQ(workspace.replay(workspace.case_file(finding), argument).exit, 1);
}

TEST_F(Launcher, RefusesWhatCannotWork) {
  const Outcome absent = unruly("abort", "no-such-launcher");
  EXPECT_EQ(absent.exit, 2);
  EXPECT_THAT(absent.output, HasSubstr("no-such-launcher"));
  EXPECT_EQ(unruly("abort", "true").exit, 2);
  EXPECT_THAT(unruly("abort,launcher=env", "env").output, HasSubstr("has a launcher already"));
}

TEST_F(Launcher, StartsAPythonWorker) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const std::string kernels =
      workspace.write("kernels.py", "def assign(x):\n    print('chatter')\n    return x.copy()\n");
  const Outcome outcome =
      workspace.run(kernels + ",python=" + library_python("onnx"),
                    {"--launcher", "env", "--dtype", "float32", "--cases", "20"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["summary"]["passed"], 20);
}

TEST_F(Launcher, TiesAComplaintInABatchToItsCall) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const std::string kernels = workspace.write("kernels.py", R"(import os
def assign(x):
    if x.size == 5:
        os.write(2, b"chatter\n" * 100_000 + b"==7== Invalid read of size 4\n")
    return x.copy()
)");
  const auto run = [&](const std::string& extent) {
    return workspace.run(kernels + ",python=" + library_python("onnx"),
                         {"--launcher", "env", "--dtype", "float32", "--cases", "12", "--where",
                          "rank=1", "extent=" + extent, "values=1", "layout=contiguous"});
  };
  EXPECT_EQ(run("3..4").exit, 0);
  const Outcome outcome = run("4..5");
  EXPECT_EQ(expect_finding(outcome, "out_of_bounds", "Invalid read", 5)["shrink"]["confirmed"],
            true);
  EXPECT_EQ(outcome.report["summary"]["elements"],
            4 * outcome.report["summary"]["passed"].get<int>() +
                5 * outcome.report["summary"]["failed"].get<int>());
}

TEST_F(Launcher, KeepsAComplaintThatNeedsEarlierBatches) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const std::string kernels = workspace.write("kernels.py", R"(import os
_calls = []
def assign(x):
    _calls.append(x.size)
    if x.size == 5 and len(_calls) > 100 and not os.path.exists("complained"):
        open("complained", "w").close()
        os.write(2, b"==7== Invalid read of size 4\n")
    return x.copy()
)");
  const auto finding_under = [&](const std::string& launcher) {
    std::filesystem::remove(workspace.path("complained"));
    return workspace
        .run(kernels + ",python=" + library_python("onnx"),
             {"--launcher", launcher, "--dtype", "float32", "--cases", "128", "--fail-fast",
              "--where", "rank=1", "extent=3..5", "values=1", "layout=contiguous"})
        .findings("assign", "out_of_bounds")
        .at(0);
  };
  EXPECT_EQ(finding_under("env AS=valgrind")["case"]["inputs"][0]["shape"], json::array({5}));
  EXPECT_THAT(finding_under("env").value("message", ""), HasSubstr("or one shortly before"));
}

TEST_F(Launcher, DoesNotTakeASlowLinkForAHang) {
  // It holds up the first large result for longer than the timeout.
  const std::string slow = script("\"$@\" | { dd bs=1 count=20000 status=none; sleep 4; cat; }");
  const Outcome outcome =
      workspace.run(test_backend("unruly") + ",does=hang_or_dawdle",
                    {"--launcher", slow, "--op", "assign", "--timeout", "3", "--cases", "3",
                     "--where", "rank=1", "extent=4,200000", "layout=contiguous", "values=1"});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  // Only a large case that follows a small one shares its batch.
  EXPECT_GT(outcome.report["summary"]["elements"].get<int>() % 200000, 0);
  EXPECT_GT(outcome.report["summary"]["elements"], 200000);
}

TEST_F(Launcher, ValgrindSeesAReadPastAKernelsOwnMemory) {
  const auto run = [&](const std::string& launcher) {
    return workspace.run(test_backend("unruly") + ",does=overread_heap",
                         {"--launcher", launcher, "--op", "assign", "--cases", "2", "--where",
                          "shape=4", "values=0..1"});
  };
  EXPECT_EQ(run("env").exit, 0);
  const json finding =
      expect_finding(run("valgrind --quiet"), "out_of_bounds", "says: Invalid read of size 4", 4);
  EXPECT_THAT(finding["log"].get<std::string>(), HasSubstr("0 bytes after a block of size 16"));
}

TEST_F(Launcher, OclgrindSeesTheExamplesMissingBarrierAndOverrun) {
  const std::string example = build_path("examples/opencl_kernel.so") +
                              ",source=" + source_path("examples/opencl_kernel/kernels.cl");
  const auto run = [&](const std::string& op, const std::string& launcher) {
    return workspace.run(example, {"--launcher", launcher, "--op", op, "--cases", "5", "--where",
                                   "elements=1..100"});
  };
  EXPECT_EQ(run("reduce_sum", "env").exit, 0);
  const json race = expect_finding(run("reduce_sum", "oclgrind --data-races"), "nondeterministic",
                                   "data race", 1);
  EXPECT_THAT(race["log"].get<std::string>(), HasSubstr("parts[id] = part;"));
  expect_finding(run("relu", "oclgrind"), "out_of_bounds", "Invalid write of size 4", 1);
}

TEST_F(Launcher, OurOwnKernelsHaveNoRace) {
  const Outcome outcome =
      workspace.run("opencl", {"--launcher", "oclgrind --data-races", "--op",
                               "reduce_sum,argmax,softmax,layer_norm,matmul", "--dtype", "float32",
                               "--cases", "10", "--where", "elements=..200", "library=own"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 30);
}

TEST_F(Launcher, JudgesAWorkerAndABackendBuiltForAarch64) {
  const auto succeeds = [&](const std::vector<std::string>& command) {
    const Outcome outcome = workspace.execute(command);
    ASSERT_EQ(outcome.exit, 0) << outcome.output;
  };
  succeeds({"cmake", "-S", source_path(""), "-B", "arm", "-G", "Ninja",
            "-DOPCONFORM_WORKER_ONLY=ON", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
            "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++"});
  succeeds({"cmake", "--build", "arm", "--parallel", "2"});
  succeeds({"aarch64-linux-gnu-gcc", "-shared", "-fPIC", "-I", source_path("framework/abi"),
            source_path("tests/devices/plain_char.c"), "-o", "arm/plain_char.so"});

  EXPECT_EQ(workspace.run(test_backend("plain_char"), {"--cases", "100"}).exit,
            std::is_signed_v<char> ? 0 : 1);
  const Outcome outcome =
      workspace.run("arm/plain_char.so,remote=arm/lib/opconform",
                    {"--launcher", "qemu-aarch64 -L /usr/aarch64-linux-gnu", "--cases", "100"});
  const json finding = expect_finding(outcome, "wrong_value", "", 1);
  EXPECT_LT(finding["case"]["inputs"][0]["values"][0], 0);
  EXPECT_THAT(outcome.report["backends"][0]["instruction_set"].get<std::string>(),
              HasSubstr("aarch64"));
  EXPECT_GT(outcome.report["summary"]["passed"], 0);
}

}  // namespace
}  // namespace opconform::testing
