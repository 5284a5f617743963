#include <gmock/gmock.h>

#include "tests/support/known_findings.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::HasSubstr;

class Paddle2Onnx : public ::testing::Test {
 protected:
  void SetUp() override { OPCONFORM_NEED_LIBRARY("paddle2onnx"); }

  const std::string python = ",python=" + library_python("paddle2onnx");
  const std::string paddle2onnx = "paddle2onnx" + python;
  const std::string known_file = source_path("backends/paddle2onnx/known.json");
  Workspace workspace;
};

TEST_F(Paddle2Onnx, KnownExamplesAreCovered) { expect_known_examples(paddle2onnx, known_file, 85); }

TEST_F(Paddle2Onnx, EveryOpIsExportedAndEveryFindingIsKnown) {
  expect_only_known_findings(paddle2onnx, known_file,
                             {"--dtype", "float32,bool", "--cases", "2", "--where", "rank=1..4",
                              "extent=2..4", "values=1..3", "dims=static", "opset=21"},
                             100);
}

TEST_F(Paddle2Onnx, ALimitOfOneCallDoesNotRuleOutTheOp) {
  const Outcome outcome = workspace.run(
      paddle2onnx, {"--op", "instance_norm", "--dtype", "float32", "--cases", "24", "--where",
                    "rank=1..4", "extent=2..3", "values=1..3", "opset=21"});
  EXPECT_THAT(outcome.output, HasSubstr("must be known"));
  EXPECT_GT(outcome.report["summary"]["passed"], 4) << outcome.output;
}

TEST_F(Paddle2Onnx, AKeptModelGetsNewDataAndServesOnlyItsOwnAttributes) {
  const Outcome outcome = workspace.replay(source_path("tests/backends/kept_graphs"), paddle2onnx);
  EXPECT_EQ(outcome.report["summary"]["passed"], 3) << outcome.output;
}

TEST_F(Paddle2Onnx, Pad3dPassesAtEachOpsetThatHasIt) {
  const Outcome outcome =
      workspace.run(paddle2onnx, {"--op", "pad3d", "--dtype", "float32", "--cases", "60", "--where",
                                  "extent=4..5", "pads=0..3", "values=1..8", "value=1..8"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 30);
  EXPECT_THAT(outcome.output, HasSubstr("Paddle2ONNX needs opset 19"));
}

TEST_F(Paddle2Onnx, AFindingSaysThatEagerPaddleWasRight) {
  const std::string file = workspace.write("case.json", R"({"format": 1, "op": "assign",
    "inputs": [{"dtype": "float32", "shape": [1], "values": ["-0.0"]}]})");
  const Outcome outcome = workspace.replay(file, paddle2onnx);
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(outcome.output, HasSubstr("eager: passed"));
}

TEST_F(Paddle2Onnx, AGraphWithoutTheOpIsAFindingAndAnAbortForALackIsNot) {
  const std::string file = workspace.write("odd.py", R"(
import paddle
from opconform_paddle.network import Network
from opconform_paddle2onnx.backend import Export, declare
declare([Export(Network("exp", lambda graph, x: graph.tensor(x).exp()), {"exp"}, {"Relu"}),
         Export(Network("sqrt", lambda graph, x: graph.tensor(x).lgamma()), {"lgamma"}, {"Sqrt"})])
)");
  const Outcome outcome = workspace.run(file + python, {"--op", "exp,sqrt", "--dtype", "float32",
                                                        "--cases", "4", "--where", "shape=2"});
  ASSERT_EQ(outcome.findings().size(), 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("no Relu was exported: the exported graph is Exp"));
  EXPECT_THAT(outcome.output, HasSubstr("4 cases: Paddle2ONNX: Due to the unsupported operators"));
}

TEST_F(Paddle2Onnx, AssignThenAPromotingAddPasses) {
  const Outcome outcome =
      workspace.execute({build_path("bin/opconform-paddle"), "run", "--backend",
                         source_path("examples/paddle/exported.py") + python, "--op", "assign_add",
                         "--dtype", "float32,float64", "--cases", "30", "--where", "extent=4..5",
                         "rank=1..3", "values=1..8", "opset=7,9,15"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 30);
}

}  // namespace
}  // namespace opconform::testing
