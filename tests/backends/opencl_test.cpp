#include <gmock/gmock.h>

#include <set>

#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

/// `setting` is an environment variable by which the OpenCL loader or PoCL chooses what to offer.
Outcome start_with(const std::string& setting, const std::string& backend) {
  return Workspace().execute({"env", "--unset=OCL_ICD_FILENAMES", setting,
                              build_path("bin/opconform"), "run", "--backend", backend, "--op",
                              "empty", "--cases", "1", "--out", "out"});
}

constexpr const char* two_devices = "POCL_DEVICES=basic pthread";

std::string chosen_by(const std::string& backend) {
  const Outcome outcome = start_with(two_devices, backend);
  return outcome.exit == 0 ? outcome.report["backends"][0]["device"].get<std::string>()
                           : outcome.output;
}

void expect_passes(const std::string& case_text) {
  const Workspace workspace;
  const Outcome outcome = workspace.replay(workspace.write("case.json", case_text), "opencl");
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["summary"]["passed"], 1);
}

TEST(OpenCl, KernelsHaveNoFinding) {
  const Outcome outcome = Workspace().run("opencl", {"--cases", "40", "--where", "library=own"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  std::set<std::string> judged;
  for (const auto& cell : outcome.report["coverage"]) {
    if (cell["passed"] > 0) judged.insert(cell["op"].get<std::string>());
  }
  EXPECT_GE(judged.size(), 99);
  EXPECT_THAT(judged, ::testing::IsSupersetOf({"assign", "pad3d", "empty", "paddle_arange",
                                               "uniform", "normal", "cast", "gelu", "reduce_sum",
                                               "softmax", "layer_norm", "matmul", "gather"}));
}

TEST(OpenCl, ClBlastIsReachedAndHasNoFinding) {
  const Outcome outcome =
      Workspace().run("opencl", {"--op", "gemm", "--dtype", "float64", "--cases", "50", "--where",
                                 "library=clblast", "extent=..40"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 35) << outcome.output;
}

TEST(OpenCl, ClBlastGetsAlignedBuffers) {
  const Outcome outcome =
      Workspace().run("opencl", {"--op", "gemm", "--dtype", "float64", "--cases", "20", "--where",
                                 "library=clblast", "extent=16", "layout=misaligned"});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
}

TEST(OpenCl, ExpIsFiniteUpToTheThreshold) {
  expect_passes(R"({"format": 1, "op": "exp", "inputs": [{"dtype": "float64", "shape": [4],
    "values": [709.5, 709.782712, 709.782712893384, 709.7827128933841]}]})");
}

TEST(OpenCl, TanhReachesOne) {
  expect_passes(R"({"format": 1, "op": "tanh", "inputs": [{"dtype": "float32", "shape": [2],
    "values": ["inf", "-inf"]}]})");
}

TEST(OpenCl, IntegerDivisionsThatTrapDoNotCrash) {
  expect_passes(R"({"format": 1, "op": "div", "inputs": [
    {"dtype": "int64", "shape": [], "values": [-9223372036854775808]},
    {"dtype": "int64", "shape": [2], "values": [0, -1]}]})");
}

TEST(OpenCl, DeviceIsChosenByPartOfItsName) {
  EXPECT_THAT(chosen_by("opencl,device=BASIC"),
              AllOf(StartsWith("basic"), HasSubstr("Portable Computing Language")));
  EXPECT_THAT(chosen_by("opencl,device=pthread"), StartsWith("pthread"));
}

TEST(OpenCl, UnmatchedDeviceListsTheIndicesThatChoose) {
  const Outcome outcome = start_with(two_devices, "opencl,device=99");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("no OpenCL device matches device=99"),
                                    HasSubstr("0: " + chosen_by("opencl,device=0")),
                                    HasSubstr("1: " + chosen_by("opencl,device=1"))));
}

TEST(OpenCl, NoDeviceSaysWhatToInstall) {
  const Workspace no_drivers;
  const Outcome outcome = start_with("OCL_ICD_VENDORS=" + no_drivers.path(""), "opencl");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("pocl-opencl-icd"));
}

}  // namespace
}  // namespace opconform::testing
