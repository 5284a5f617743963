#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "tests/support/known_findings.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

class OneDnn : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(build_path("lib/opconform/backends/onednn.so"))) {
      OPCONFORM_SKIP_OR_FAIL("the build found no oneDNN 2");
    }
    // The rules are for these kernels.
    setenv("ONEDNN_MAX_CPU_ISA", "AVX2", 1);
  }

  const std::string known_file = source_path("backends/onednn/known.json");
};

TEST_F(OneDnn, EveryFindingIsKnown) {
  const Outcome outcome =
      Workspace().run("onednn", {"--cases", "100", "--dtype", "float32", "--known", known_file});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  std::set<std::string> judged;
  for (const auto& cell : outcome.report["coverage"]) {
    if (cell["passed"] > 0) judged.insert(cell["op"].get<std::string>());
  }
  for (const char* op : {"conv", "conv_transpose", "max_pool", "average_pool", "matmul",
                         "layer_norm", "batch_norm", "softmax", "gelu"}) {
    EXPECT_TRUE(judged.contains(op)) << op;
  }
}

TEST_F(OneDnn, ExamplesShowTheirFaults) { expect_known_examples("onednn", known_file, 12); }

}  // namespace
}  // namespace opconform::testing
