// Programs that opconform_add_runner() has made of a user's specs.
#include <gmock/gmock.h>

#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class FusedOp : public ::testing::Test, protected Workspace {
 protected:
  Outcome run_fused(const std::string& backend, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {runner_, "run", "--backend", backend, "--cases", "150", "--where",
                               "elements=..2000", "--jobs", "1"});
    return execute(more);
  }

  /// A backend whose kernel is this expression in float32 or float64, of s = x + bias.
  std::string in_python(const std::string& expression) const {
    return write("fused.py", R"(
import math
import numpy as np
np.seterr(all="ignore")
def _erf(u):
    return np.vectorize(math.erf, otypes=["float64"])(u).astype(u.dtype)
def bias_gelu_residual(x, bias, residual):
    wide = np.float64 if x.dtype == np.float64 else np.float32
    s, r = x.astype(wide) + bias.astype(wide), residual.astype(wide)
    return ()" + expression + ").astype(x.dtype)\n") +
           ",python=" + library_python("onnxruntime");
  }

  const std::string runner_ = build_path("bin/my_conform");
};

TEST_F(FusedOp, ABugInCIsShrunkExplainedAndReplayed) {
  const std::string backend = build_path("examples/custom_op/libmy_kernels.so");
  const Outcome outcome = run_fused(backend, {"--op", "bias_gelu_residual"});
  ASSERT_EQ(outcome.exit, 1) << outcome.output;
  const auto findings = outcome.findings("bias_gelu_residual", "wrong_value");
  ASSERT_EQ(findings.size(), 1) << outcome.output;
  EXPECT_EQ(findings[0]["case"]["inputs"][0]["shape"], nlohmann::json::array({65}));
  EXPECT_THAT(outcome.output, HasSubstr("when     last_extent >= 65\n"));
  EXPECT_GT(outcome.report["coverage"][0]["reach"]["values"]["nan"], 0);
  EXPECT_EQ(execute({runner_, "replay", case_file(findings[0]), "--backend", backend}).exit, 1);
  EXPECT_EQ(run_fused(backend, {"--where", "extent=..64"}).exit, 0);
}

TEST_F(FusedOp, InheritsABoundThatAdmitsRightKernelsOnly) {
  OPCONFORM_NEED_LIBRARY("onnxruntime");
  const std::vector<std::string> op{"--op", "bias_gelu_residual"};
  const Outcome right = run_fused(in_python("s / 2 * (1 + _erf(s * math.sqrt(0.5))) + r"), op);
  EXPECT_EQ(right.exit, 0) << right.output;
  EXPECT_EQ(right.report["summary"]["passed"], 4 * 150);
  for (const char* wrong : {"s / 2 * (1 + np.tanh(0.7978845608 * (s + 0.044715 * s * s * s))) + r",
                            "s / 2 * (1 + _erf(s * 0.7071)) + r",
                            "(s + r) / 2 * (1 + _erf((s + r) * math.sqrt(0.5)))"}) {
    EXPECT_EQ(run_fused(in_python(wrong),
                        {"--dtype", "float32", "--where", "values=-4..4", "--fail-fast"})
                  .exit,
              1)
        << wrong;
  }
}

TEST_F(FusedOp, SurvivesItsAuditBesideTheCatalog) {
  const Outcome outcome =
      execute({runner_, "audit", "--op", "bias_gelu_residual,relu", "--cases", "200"});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("in 2 ops"));
  EXPECT_THAT(execute({runner_, "audit", "--help"}).output, HasSubstr("\n  my_conform audit --op"));
}

class MistakenSpec : public ::testing::Test, protected Workspace {
 protected:
  Outcome with_kernel(const std::string& op, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), runner_);
    arguments.insert(arguments.end(), {"--backend", test_backend("copying") + ",op=" + op});
    return execute(arguments);
  }

  static void expect_blamed(const Outcome& outcome, const std::string& op, const char* cause) {
    EXPECT_EQ(outcome.exit, 3) << op;
    EXPECT_THAT(outcome.output,
                AllOf(HasSubstr("opconform: the spec of " + op + " is at fault: " + cause),
                      Not(HasSubstr("FAIL"))));
  }

  const std::string runner_ = build_path("tests/own_ops/mistaken_runner");
};

TEST_F(MistakenSpec, IsBlamedByNameAndTheBackendIsNot) {
  ASSERT_EQ(with_kernel("right_copy", {"run", "--cases", "30"}).exit, 0);
  for (const auto& [op, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"breaks_rule", "its generator breaks its own rule C1 in breaks_rule(x = "},
           {"rejects_draws", "nearly all of its draws are rejected"},
           {"omits_input", "its generator leaves out the input 'x'"},
           {"extra_input", "its generator draws 2 inputs, and it declares 1"},
           {"wrong_role", "its generator draws 'x' as a parameter"},
           {"wrong_dtype", "its generator draws int8 when asked for float32"},
           {"misspells_attribute", "its generator sets the attribute 'unsued'"},
           {"mistypes_attribute", "its generator gives the attribute 'unused' another type"},
           {"invents_choice", "its generator sets 'mode' to 'fancy'"},
           {"no_output", "its signature has 0 outputs"},
           {"negative_extent", "its signature has the impossible output float32[-1]"},
           {"undeclared_rule", "it requires the rule 'C9'"},
           {"throws", "not written yet"},
           {"crashes", "it crashed with SIGSEGV"},
           {"overflows_stack", "it crashed with SIGSEGV"},
           {"skips_elements", "its reference speaks of 0 elements"},
           {"late_rule", "it requires rule C1 outside its signature"},
           {"misreads_attribute", "it reads an attribute as another type"},
           {"accepts_nothing", "its reference accepts no value"}}) {
    expect_blamed(with_kernel(op, {"run", "--cases", "30"}), op, cause);
    expect_blamed(execute({runner_, "audit", "--op", op, "--cases", "30"}), op, cause);
  }
}

TEST_F(MistakenSpec, IsBlamedInAReplayToo) {
  const auto replay_of = [&](const std::string& op) {
    return with_kernel(op, {"replay", write("case.json", R"({"format": 1, "op": ")" + op + R"(",
        "inputs": [{"dtype": "float32", "shape": [2], "fill": 1}]})")});
  };
  expect_blamed(replay_of("undeclared_rule"), "undeclared_rule", "it requires the rule 'C9'");
  expect_blamed(replay_of("throws"), "throws", "not written yet");
}

}  // namespace
}  // namespace opconform::testing
