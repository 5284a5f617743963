#include <gmock/gmock.h>

#include <fstream>

#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

class OnnxRuntime : public ::testing::Test {
 protected:
  void SetUp() override {
    OPCONFORM_NEED_LIBRARY("onnxruntime");
    if (!std::filesystem::exists(build_path("lib/opconform/backends/onnxruntime.so"))) {
      OPCONFORM_SKIP_OR_FAIL("the onnxruntime backend was not built; CMake's output says why");
    }
    wheel = "onnxruntime,library=" + library_file("onnxruntime", "libonnxruntime.so");
    plugin = wheel + ",plugin=" + test_backend("copy_provider");
  }

  Outcome run_few(const std::string& backend, const std::string& op) const {
    return workspace.run(backend, {"--op", op, "--dtype", "float32", "--cases", "60"});
  }

  Outcome replay(const json& call, std::vector<std::string> arguments = {}) const {
    return workspace.replay(workspace.write("case.json", call.dump()), wheel, std::move(arguments));
  }

  void expect_cannot_start(const std::string& backend, const std::string& message) const {
    const Outcome outcome = run_few(backend, "add");
    EXPECT_EQ(outcome.exit, 2) << backend;
    EXPECT_THAT(outcome.output, HasSubstr(message));
  }

  Workspace workspace;
  std::string wheel;
  std::string plugin;
};

class OnnxRuntimeKnown : public OnnxRuntime {
 protected:
  void SetUp() override {
#ifndef __x86_64__
    GTEST_SKIP() << "known.json lists the faults of the x86-64 build";
#endif
    OnnxRuntime::SetUp();
  }

  const std::string known_file = source_path("backends/onnxruntime/known.json");
};

TEST_F(OnnxRuntimeKnown, EveryOpRunsQuietlyWithNoNewFinding) {
  const Outcome outcome = workspace.run(wheel, {"--known", known_file, "--cases", "40"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["backends"][0]["version"], "1.26.0");
  EXPECT_THAT(outcome.output, Not(HasSubstr("[E:onnxruntime")));
  std::vector<std::string> judged;
  for (const json& cell : outcome.report["coverage"]) {
    if (cell["dtype"] == "float32" && cell["cases"] > 0) judged.push_back(cell["op"]);
  }
  for (const char* op : {"add", "arange", "assign", "bernoulli", "cast", "div", "dropout", "exp",
                         "matmul", "mul", "multinomial", "normal", "pad", "reduce_max",
                         "reduce_sum", "softmax", "sqrt", "tanh", "uniform"}) {
    EXPECT_THAT(judged, Contains(op));
  }
}

TEST_F(OnnxRuntimeKnown, EachExampleFailsAsItsRuleSaysAndIsCovered) {
  const json rules = json::parse(std::ifstream(known_file))["rules"];
  for (size_t i = 0; i < rules.size(); ++i)
    workspace.write("examples/" + std::to_string(i) + ".json", rules[i]["example"].dump());
  const Outcome outcome =
      workspace.replay("examples", wheel, {"--known", known_file, "--timeout", "5"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  size_t under_their_own_rule = 0;
  for (const json& finding : outcome.findings()) {
    const std::filesystem::path file = finding["replayed_from"].get<std::string>();
    if (finding["reason"] == rules[std::stoul(file.stem())]["reason"]) ++under_their_own_rule;
  }
  // A few depend on the CPU, or on stale memory.
  EXPECT_GE(under_their_own_rule, rules.size() * 9 / 10);
}

TEST_F(OnnxRuntimeKnown, ADefaultRunFindsTheFaultsUnaided) {
  // Replayed against the rules, each finding is given the reason for its fault.
  std::vector<std::string> command{"replay", "--backend", wheel, "--out", "out"};
  // Range's length goes wrong in one expression, so a run of both dtypes has one case for it.
  for (const auto& [ops, dtypes] : {std::pair("matmul,pad,reduce_max", "float32,int64"),
                                    std::pair("arange", "float32"), std::pair("arange", "int64")}) {
    const Outcome outcome = workspace.run(wheel, {"--op", ops, "--dtype", dtypes});
    ASSERT_EQ(outcome.exit, 1) << outcome.output;
    for (const json& finding : outcome.findings()) {
      const std::string file = std::to_string(command.size()) + ".json";
      command.push_back(workspace.write(file, finding["case"].dump()));
    }
  }
  command.insert(command.end(), {"--known", known_file});
  const Outcome explained = workspace.opconform(command);
  ASSERT_EQ(explained.exit, 0) << explained.output;
  std::vector<std::string> reasons;
  for (const json& finding : explained.findings()) reasons.push_back(finding["reason"]);
  for (const char* fault :
       {"adds delta again and again", "worked out in float64", "overflows in float32",
        "batch extent of 1", "leading pad", "int64 comparison", "noop_with_empty_axes is ignored",
        "null pointer"}) {
    EXPECT_THAT(reasons, Contains(HasSubstr(fault)));
  }
}

TEST_F(OnnxRuntimeKnown, AWriteOutsideAKernelsOwnBufferIsBlamedOnItsCall) {
  // It adds a weight to the element before its table of weights.
  const Outcome outcome = replay(json::parse(R"({"format": 1, "op": "resize",
      "attrs": {"mode": "linear", "antialias": 1,
                "coordinate_transformation_mode": "tf_crop_and_resize"},
      "inputs": [{"dtype": "float32", "shape": [2, 1], "fill": 0},
                 {"dtype": "float32", "shape": [4], "values": [2, 0, 1, 1]},
                 {"dtype": "float32", "shape": [2], "values": [2, 1]}]})"));
  ASSERT_EQ(outcome.findings("resize", "out_of_bounds").size(), 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("of a buffer that it allocated"));
  const Outcome unfenced = workspace.replay("case.json", wheel + ",heap=plain");
  EXPECT_LE(unfenced.exit, 1) << unfenced.output;
  EXPECT_THAT(unfenced.output, Not(HasSubstr("of a buffer that it allocated")));
}

TEST_F(OnnxRuntimeKnown, AnElementLeftUnsetBetweenTwoCastsIsPoison) {
  const Outcome outcome = replay(json::parse(R"({"format": 1, "op": "matmul",
      "inputs": [{"dtype": "float16", "shape": [2, 0], "values": []},
                 {"dtype": "float16", "shape": [0], "values": []}]})"));
  ASSERT_EQ(outcome.findings("matmul", "wrong_value").size(), 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("-inf"));
}

TEST_F(OnnxRuntimeKnown, ASurveyBreaksTheRulesThatFewShapesCan) {
  // Batches that do not broadcast pass unnoticed only if the matrices are empty.
  const Outcome outcome =
      workspace.run(wheel, {"--op", "qlinear_matmul", "--dtype", "int8", "--cases", "500"});
  EXPECT_EQ(outcome.findings("qlinear_matmul", "accepts_invalid").size(), 1) << outcome.output;
}

TEST_F(OnnxRuntimeKnown, ATrawlFindsWhatOnlyOtherSeedsDraw) {
  const Outcome outcome = workspace.run(wheel, {"--op", "arange"});
  std::filesystem::rename(workspace.path("out"), workspace.path("first"));
  ASSERT_EQ(workspace.opconform({"accept", "first", "--known", "accepted.json"}).exit, 0);
  // Each draws one range of floats whose span overflows, which seed 0 does not.
  for (const char* seed : {"1", "2"}) {
    const Outcome again =
        workspace.run(wheel, {"--op", "arange", "--seed", seed, "--known", "accepted.json"});
    EXPECT_EQ(again.exit, 0) << outcome.output << again.output;
  }
}

TEST_F(OnnxRuntimeKnown, AnAcceptedRunIsGreenOnOtherSeedsAndRedOnALaterBug) {
  const std::vector<std::string> ops{"gemm", "max_pool", "reduce_sum"};
  const Outcome first = workspace.run(
      wheel, {"--op", "gemm,max_pool,reduce_sum", "--dtype", "float32", "--cases", "400"});
  for (const std::string& op : ops) ASSERT_FALSE(first.findings(op).empty()) << first.output;
  EXPECT_LE(first.findings().size(), 24) << first.output;
  std::filesystem::rename(workspace.path("out"), workspace.path("first"));
  ASSERT_EQ(workspace.opconform({"accept", "first", "--known", "accepted.json"}).exit, 0);

  const auto gate = [&](const std::string& backend, const std::string& op, const char* seed) {
    return workspace.run(backend, {"--op", op, "--dtype", "float32", "--cases", "160", "--seed",
                                   seed, "--known", "accepted.json", "--fail-fast"});
  };
  const auto with_bug = [&](const std::string& bug) {
    return test_backend("saboteur") + wheel.substr(wheel.find(',')) + bug +
           ",inner=" + build_path("lib/opconform/backends/onnxruntime.so");
  };
  for (const auto& [backend, seed] : {std::pair(wheel, "1"), std::pair(with_bug(""), "2")}) {
    const Outcome again = gate(backend, "gemm,max_pool,reduce_sum", seed);
    EXPECT_EQ(again.exit, 0) << again.output;
    EXPECT_GT(again.report["summary"]["known"], 20);
  }
  for (const std::string& op : ops) {
    for (const auto& [bug, kind] : {std::pair(",does=miscompute,when=tail", "wrong_value"),
                                    std::pair(",does=refuse,when=one", "rejects_valid")}) {
      const Outcome later = gate(with_bug(bug), op, "1");
      ASSERT_EQ(later.exit, 1) << op << bug << later.output;
      EXPECT_EQ(later.findings()[0]["kind"], kind) << later.output;
    }
  }
}

TEST_F(OnnxRuntime, EveryFormOfAModelIsJudgedAtTheOldestAndNewestOpsets) {
  for (const char* opset : {"opset=7", "opset=12", "opset=26"}) {
    for (const bool plain : {true, false}) {
      const Outcome outcome =
          workspace.run(wheel, {"--op",    "reduce_sum,softmax,pad",
                                "--dtype", "float32",
                                "--cases", "60",
                                "--where", opset,
                                "--where", "extent=2..4",
                                "--where", "mode=constant",
                                "--where", "axes=omitted",
                                "--where", plain ? "dimensions=dynamic" : "dimensions=static",
                                "--where", plain ? "parameters=input" : "parameters=initializer",
                                "--where", plain ? "omitted=left_off" : "omitted=empty_name"});
      ASSERT_EQ(outcome.exit, 0) << outcome.output;
      for (const json& cell : outcome.report["coverage"]) EXPECT_GT(cell["passed"], 5) << cell;
    }
  }
}

TEST_F(OnnxRuntime, TheOpsetOptionLeavesOutLaterOps) {
  EXPECT_EQ(run_few(wheel + ",opset=10", "exp").exit, 0);
  EXPECT_EQ(run_few(wheel + ",opset=10", "arange").exit, 4);
}

TEST_F(OnnxRuntime, AMissingKernelIsUnsupportedAndNoFinding) {
  const Outcome outcome =
      workspace.run(wheel, {"--op", "uniform", "--dtype", "float16", "--cases", "20"});
  EXPECT_EQ(outcome.exit, 4);
  EXPECT_THAT(outcome.output, HasSubstr("no kernel for these dtypes"));
}

TEST_F(OnnxRuntime, WhatOnnxLeavesOpenIsNoFinding) {
  for (const char* call : {
           R"({"op": "div", "inputs": [{"dtype": "int32", "shape": [], "values": [1]},
                                       {"dtype": "int32", "shape": [], "values": [0]}]})",
           R"({"op": "reduce_max",
               "inputs": [{"dtype": "float32", "shape": [2], "values": [1, "nan"]}]})",
           R"({"op": "uniform", "variant": {"opset": 21},
               "attrs": {"shape": [64], "low": 16777216, "high": 16777220, "seed": 1}})"}) {
    json parsed = json::parse(call);
    parsed["format"] = 1;
    const Outcome outcome = replay(parsed);
    EXPECT_EQ(outcome.exit, 0) << outcome.output;
  }
}

TEST_F(OnnxRuntime, RunsOnSeveralThreadsFromTheFolderOfAnEnvironment) {
  const std::string folder = library_folder("onnxruntime");
  const Outcome outcome = workspace.run(
      "onnxruntime,threads=2,library=" + folder,
      {"--op", "exp", "--dtype", "float32", "--cases", "4", "--where", "shape=300x1000"});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
}

TEST_F(OnnxRuntime, LoadsABuildThatNeedsANewerLibstdcxxThanTheSystems) {
  OPCONFORM_NEED_LIBRARY("onnxruntime-cpp");
  const Outcome outcome =
      run_few("onnxruntime,library=" + library_folder("onnxruntime-cpp").string(), "add");
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["backends"][0]["version"], "1.24.2");
}

TEST_F(OnnxRuntime, APluginsKernelIsJudgedAndGetsItsOptions) {
  const Outcome right = run_few(plugin + ",provider=copy,device=0", "assign");
  ASSERT_EQ(right.exit, 0) << right.output;
  EXPECT_EQ(right.report["summary"]["passed"], 60);
  EXPECT_EQ(right.report["backends"][0]["device"], "CopyExecutionProvider");
  EXPECT_TRUE(right.report["backends"][0]["checks_not_applied"].contains("out_of_bounds"));

  for (const auto& [fault, kind] :
       {std::pair{"skip_last", "unwritten_output"}, {"overrun", "out_of_bounds"}}) {
    const Outcome wrong = run_few(plugin + ",provider_options=other=1;fault=" + fault, "assign");
    EXPECT_EQ(wrong.exit, 1);
    EXPECT_FALSE(wrong.findings("assign", kind).empty()) << wrong.output;
  }
}

TEST_F(OnnxRuntime, AFallBackToTheCpuIsUnsupported) {
  for (const std::string& backend : {plugin, wheel + ",provider=azure"}) {
    const Outcome outcome = run_few(backend, "exp,matmul,uniform");
    EXPECT_EQ(outcome.exit, 4) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("would fall back to the CPU"));
  }
}

TEST_F(OnnxRuntime, AMissingLibrarySaysWhatToInstall) {
  const std::string text = workspace.write("empty/notes.txt", "no library");
  for (const std::string& path : {workspace.path("absent.so"), workspace.path("empty"), text,
                                  test_backend("copy_provider")}) {
    expect_cannot_start("onnxruntime,library=" + path, "pip install onnxruntime");
  }
}

TEST_F(OnnxRuntime, ABadOptionSaysWhatToPass) {
  expect_cannot_start(wheel + ",provider=cuda", "only AzureExecutionProvider, CPUExecution");
  expect_cannot_start(wheel + ",plugin=absent.so", "plugin= takes the shared library");
  expect_cannot_start(plugin + ",provider=cpu", "only CopyExecutionProvider");
  expect_cannot_start(plugin + ",device=1", "pass device= from 0 to 0");
  expect_cannot_start(wheel + ",device=1", "pass plugin=");
  expect_cannot_start(wheel + ",provider_options=a=1", "pass provider= too");
  expect_cannot_start(plugin + ",provider_options=fault", "KEY=VALUE");
  expect_cannot_start(wheel + ",opset=27", "pass opset= up to 26");
  expect_cannot_start(wheel + ",opset=6", "a whole number from 7");
  expect_cannot_start(wheel + ",threads=2x", "a whole number from 1");
  expect_cannot_start(wheel + ",heap=none", "takes fenced or plain");
  expect_cannot_start(wheel + ",provider=", "needs a value");
}

}  // namespace
}  // namespace opconform::testing
