#include <gmock/gmock.h>

#include "tests/support/known_findings.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::HasSubstr;

class Torch : public ::testing::Test {
 protected:
  void SetUp() override { OPCONFORM_NEED_LIBRARY("torch"); }

  const std::string python = ",python=" + library_python("torch");
  const std::string torch = "torch" + python;
  const std::string known_file = source_path("backends/torch/known.json");
  Workspace workspace;
};

TEST_F(Torch, EveryOpRunsAndEveryFindingIsKnown) {
  expect_only_known_findings(torch, known_file,
                             {"--dtype", "float32,bfloat16,uint8,bool", "--cases", "60"}, 170);
}

TEST_F(Torch, KnownExamplesAreCovered) { expect_known_examples(torch, known_file, 8); }

TEST_F(Torch, DoubleRoundingInCastIsFoundUnaided) {
  const Outcome outcome = workspace.run(torch, {"--op", "cast", "--dtype", "float64", "--cases",
                                                "300", "--where", "to=float16", "elements=1..64"});
  ASSERT_FALSE(outcome.findings("cast", "wrong_value").empty()) << outcome.output;
  EXPECT_EQ(outcome.findings()[0]["case"]["inputs"][0]["values"].size(), 1);
}

TEST_F(Torch, EachFormReachesItsOwnEntryPointWithItsStrides) {
  // Each form is spoilt in turn, through the shipped table.
  const std::string spoilt = workspace.write("spoilt.py", R"(
import opconform, torch
form, _real = opconform.option("form"), torch.add
def _add(a, b, **named):
    hit = {"out": "out" in named, "number": not torch.is_tensor(b),
           "channels_last": a.ndim == 4 and not a.is_contiguous()
               and a.is_contiguous(memory_format=torch.channels_last)}.get(form)
    return _real(a, b, **named).neg_() if hit else _real(a, b, **named)
torch.add = _add
if form == "in_place": torch.Tensor.add_ = torch.Tensor.sub_
import opconform_torch.pointwise
)");
  for (const auto& [form, shown] : {std::pair{"out", R"("result":"out")"},
                                    {"number", R"("operand":"number")"},
                                    {"channels_last", "strides"},
                                    {"in_place", R"("in_place":true)"}}) {
    const Outcome outcome =
        workspace.run(spoilt + python + ",form=" + form,
                      {"--op", "add", "--dtype", "float32", "--where", "elements=1..64"});
    ASSERT_EQ(outcome.exit, 1) << form << outcome.output;
    for (const auto& finding : outcome.findings()) {
      EXPECT_THAT(finding["case"].dump(), HasSubstr(shown));
    }
  }
}

TEST_F(Torch, ACopyForADeviceKeepsValuesAndStrides) {
  const std::string file = workspace.write("copied.py", R"(
from opconform_torch.device import copy_to_device, to_numpy
def assign(x):
    copy = to_numpy(copy_to_device(x))
    assert x.size == 0 or (copy.strides == x.strides and copy.ctypes.data != x.ctypes.data)
    return copy
)");
  const Outcome outcome = workspace.run(
      file + python, {"--op", "assign", "--cases", "40", "--dtype",
                      "bool,*int8,*int16,*int32,*int64,*float16,float32,float64,float8*,complex*"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["summary"]["passed"], 20 * 40);
}

TEST_F(Torch, WhatIsMissingIsNamed) {
  for (const auto& [backend, advice] :
       {std::pair{torch + ",device=no_such_chip", "import=MODULE"},
        {torch + ",import=no_such_plugin", "install no_such_plugin"},
        {"torch,python=" + library_python("onnxruntime"), "python=PATH"}}) {
    const Outcome outcome = workspace.run(backend);
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.output, HasSubstr(advice));
  }
}

}  // namespace
}  // namespace opconform::testing
