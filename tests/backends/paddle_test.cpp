#include <gmock/gmock.h>

#include "tests/support/known_findings.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::HasSubstr;

class Paddle : public ::testing::Test {
 protected:
  void SetUp() override { OPCONFORM_NEED_LIBRARY("paddle"); }

  const std::string python = ",python=" + library_python("paddle");
  const std::string paddle = "paddle" + python;
  const std::string known_file = source_path("backends/paddle/known.json");
  Workspace workspace;
};

TEST_F(Paddle, EveryOpRunsAndEveryFindingIsKnown) {
  expect_only_known_findings(paddle, known_file,
                             {"--dtype", "float32,int32,bool", "--cases", "8", "--where",
                              "rank=0..5", "extent=1..4", "values=1..3"},
                             140);
}

TEST_F(Paddle, KnownExamplesAreCovered) { expect_known_examples(paddle, known_file, 105); }

TEST_F(Paddle, TheArangeTablePassesOrSaysWhyItCannotRun) {
  const Outcome outcome = workspace.replay(source_path("examples/paddle/cases/arange"), paddle);
  // The running sum drifts in the two long ranges, though both have the right length.
  ASSERT_EQ(outcome.findings("", "wrong_value").size(), 2) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("of 201 elements differ"));
  EXPECT_THAT(outcome.output, HasSubstr("of 100000 elements differ"));
  EXPECT_EQ(outcome.report["summary"]["passed"], 17);
  EXPECT_EQ(outcome.report["summary"]["unsupported"], 3);
  EXPECT_THAT(outcome.output, HasSubstr("bfloat16) of kernel `arange_tensor` is not registered"));
}

TEST_F(Paddle, AShapeInferredWronglyIsAFindingThoughTheRunIsRight) {
  const std::string file = workspace.write("inferred.py", R"(
import numpy, paddle
from opconform_paddle.backend import declare
from opconform_paddle.network import Network
def _unknown(graph, *, shape, dtype="float32"):
    graph.shape_is_known = True
    return paddle.empty(graph.parameter(numpy.array(shape)), dtype)
declare([Network("empty", _unknown)])
)");
  const Outcome outcome =
      workspace.run(file + python, {"--dtype", "float32", "--cases", "10", "--where", "rank=1"});
  ASSERT_EQ(outcome.findings().size(), 1) << outcome.output;
  EXPECT_EQ(outcome.findings()[0]["kind"], "wrong_shape");
  EXPECT_EQ(outcome.findings()[0]["case"]["variant"]["graph"], "static");
}

TEST_F(Paddle, AKeptProgramGetsNewDataAndServesOnlyItsOwnAttributes) {
  const Outcome outcome = workspace.replay(source_path("tests/backends/kept_graphs"), paddle);
  EXPECT_EQ(outcome.report["summary"]["passed"], 3) << outcome.output;
}

TEST_F(Paddle, TheCompositeNetworksPass) {
  const Outcome outcome =
      workspace.execute({build_path("bin/opconform-paddle"), "run", "--backend",
                         source_path("examples/paddle/in_paddle.py") + python, "--op",
                         "assign_add,pad3d_reshape", "--dtype", "float32,int32", "--cases", "40",
                         "--where", "extent=4..5", "rank=0..5", "values=1..8", "pads=0..3"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 120);
}

TEST_F(Paddle, AMissingDeviceIsNamed) {
  const Outcome outcome = workspace.run(paddle + ",device=xpu");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, HasSubstr("not compiled with XPU"));
}

}  // namespace
}  // namespace opconform::testing
