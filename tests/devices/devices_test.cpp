// The device helper, the cuda backend as far as it goes with no GPU, and the bundle for one.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using ::testing::HasSubstr;

/// The example's backend, with canaries around its buffers as on a GPU.
std::string attached(const std::string& source) {
  return build_path("examples/opencl_kernel.so") + ",buffers=padded,source=" + source;
}

/// Runs a relu that does `misdeed` as well, from 5 elements on.
json finding_of(const std::string& misdeed) {
  const Workspace workspace;
  const std::string source = workspace.write("kernels.cl", R"(
      __kernel void sum(__global float* x, __global float* y, long count) {}
      __kernel void relu(__global float* x, __global float* y, long count) {
        const long i = get_global_id(0);
        if (i >= count) return;
        if (i == 4) { )" + misdeed + R"( }
        y[i] = x[i] > 0 ? x[i] : 0;
      })");
  const Outcome outcome =
      workspace.run(attached(source), {"--op", "relu", "--cases", "30", "--where", "rank=1"});
  EXPECT_EQ(outcome.findings().size(), 1) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 0);
  json finding = outcome.findings().at(0);
  EXPECT_EQ(finding["case"]["inputs"][0]["shape"], json{5});
  return finding;
}

TEST(DeviceHelper, SeesWritesAtBothEndsOfADeviceBuffer) {
  const json after = finding_of("y[count + 2] = 0;");
  EXPECT_EQ(after["kind"], "out_of_bounds");
  EXPECT_EQ(after["message"], "wrote byte 28 of device argument 1, which has 20 bytes");
  EXPECT_THAT(finding_of("y[-1] = 0;")["message"].get<std::string>(), HasSubstr("wrote byte -4"));
}

TEST(DeviceHelper, SeesASumThatIsAddedPastTheEnd) {
  EXPECT_EQ(finding_of("y[count] += 1;")["kind"], "out_of_bounds");
}

TEST(DeviceHelper, SeesChangedInputsAndUnwrittenOutputs) {
  EXPECT_EQ(finding_of("y[i] = x[i] > 0 ? x[i] : 0; x[i] = 123.25f; return;")["kind"],
            "input_modified");
  EXPECT_EQ(finding_of("return;")["kind"], "unwritten_output");
}

TEST(DeviceHelper, SaysWhyAFileOfKernelsIsOfNoUse) {
  const Workspace workspace;
  const Outcome broken = workspace.run(attached(workspace.write("broken.cl", "nonsense_type x;")));
  EXPECT_EQ(broken.exit, 2);
  EXPECT_THAT(broken.output, HasSubstr("nonsense_type"));
  EXPECT_THAT(workspace.run(attached("absent.cl")).output, HasSubstr("cannot read absent.cl"));
}

class Cuda : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(build_path("lib/opconform/backends/cuda.so"))) {
      OPCONFORM_SKIP_OR_FAIL("the build found no CUDA toolkit");
    }
  }

  static bool has_driver() { return fs::exists("/proc/driver/nvidia"); }

  void expect_every_kernel_compiles(const std::string& capability) const {
    std::vector<std::string> command{build_path("tests/devices/compile_for_cuda"), capability,
                                     source_path("examples/cuda_kernel/softmax.cu")};
    for (const auto& file : fs::directory_iterator(source_path("backends/device/kernels"))) {
      if (workspace.execute({"grep", "--quiet", "^KERNEL", file.path()}).exit == 0)
        command.push_back(file.path());
    }
    const Outcome outcome = workspace.execute(command);
    EXPECT_EQ(outcome.exit, 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("matmul.cl"));
  }

  Workspace workspace;
};

TEST_F(Cuda, EveryKernelCompilesForSm80) { expect_every_kernel_compiles("80"); }

TEST_F(Cuda, EveryKernelCompilesForSm90) { expect_every_kernel_compiles("90"); }

TEST_F(Cuda, SaysThatThereIsNoDriver) {
  if (has_driver()) GTEST_SKIP() << "this machine has one";
  const Outcome outcome = workspace.run("cuda");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("there is no NVIDIA driver"));
  EXPECT_THAT(workspace.run("cuda,tf32=yes").output, HasSubstr("tf32= takes 0 or 1"));
}

TEST_F(Cuda, BundleRunsElsewhereAndNamesWhatIsMissing) {
  if (has_driver()) GTEST_SKIP() << "this machine has a GPU: run the bundle's check itself";
  const Outcome packed = workspace.execute({"env", "OPCONFORM_BUILD=" + build_path(""),
                                            source_path("scripts/gpu-bundle"), "bundle.tar.gz"});
  ASSERT_EQ(packed.exit, 0) << packed.output;
  EXPECT_LT(fs::file_size(workspace.path("bundle.tar.gz")), 50'000'000);
  ASSERT_EQ(workspace.execute({"tar", "xf", "bundle.tar.gz"}).exit, 0);
  fs::create_directory(workspace.path("no_drivers"));
  const Outcome checked = workspace.execute({"env", "--unset=OCL_ICD_FILENAMES",
                                             "OCL_ICD_VENDORS=" + workspace.path("no_drivers"),
                                             "PYTHON=absent-python", "opconform-gpu/check"});
  EXPECT_EQ(checked.exit, 2);
  for (const char* missing :
       {"no NVIDIA driver", "no OpenCL device", "interpreter absent-python"}) {
    EXPECT_THAT(checked.output, HasSubstr(missing));
  }
}

}  // namespace
}  // namespace opconform::testing
