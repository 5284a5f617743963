#include <gmock/gmock.h>

#include <set>

#include "framework/cli/node_vectors.hpp"
#include "framework/cli/reproducers.hpp"
#include "framework/spec/case_source.hpp"
#include "ops/builtin.hpp"
#include "reports/files.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* three_floats = R"({"dtype": "float32", "shape": [3], "values": [1.5, 2, 3]})";

class Export : public ::testing::Test, protected Workspace {
 protected:
  std::string write_case(const std::string& op, const std::string& inputs,
                         const std::string& more = "") const {
    return write("case.json", R"({"format": 1, "op": ")" + op + "\", " + more + R"("inputs": [)" +
                                  inputs + "]}");
  }

  Outcome export_case(std::vector<std::string> options) const {
    std::filesystem::remove_all(path("exported"));
    options.insert(options.begin(), {"export", "case.json", "--out", "exported"});
    return opconform(options);
  }

  /// With `variables` set, and nothing of opconform on its path.
  Outcome run_script(const std::string& python, std::vector<std::string> variables = {}) const {
    variables.insert(variables.begin(), {"env", "OPENBLAS_NUM_THREADS=1"});
    variables.insert(variables.end(), {python, "-B", "exported/reproduce.py"});
    return execute(variables);
  }

  static std::string mock_backend() {
    return source_path("tests/export/mock_library/backend.py") +
           ",python=" + library_python("onnx");
  }

  /// Tries the script of a few calls in every op and dtype.
  void expect_scripts_for_every_op(const std::string& library, size_t least_ops) const {
    std::filesystem::create_directory(path("scripts"));
    const Outcome outcome = run(
        source_path("tests/export/through_scripts.py") + ",python=" + library_python(library) +
            ",script_folder=scripts,of=" + build_path("lib/opconform/backends/" + library + ".py"),
        {"--dtype", "float32,bfloat16,int32", "--cases", "3", "--jobs", "1"});
    ASSERT_TRUE(outcome.report.is_object()) << outcome.output;
    const spec::Catalog catalog = ops::builtin_catalog();
    std::set<std::string> ops;
    std::map<std::string, int> calls;
    for (const json& cell : outcome.report["coverage"]) {
      const spec::OpSpec& op = catalog.named(cell["op"].get<std::string>());
      const json reasons = cell.value("unsupported_reasons", json::object());
      for (const auto& reason : reasons.items()) {
        EXPECT_FALSE(reason.key().starts_with("NO")) << cell["op"] << reason.key();
        if (reason.key() == "same") ops.insert(op.name);
        if (op.reference && !op.statistics) calls[reason.key()] += reason.value().get<int>();
      }
    }
    EXPECT_GE(ops.size(), least_ops);
    // A faulty kernel may return whatever its memory held.
    EXPECT_LT(calls["other values"], calls["same"] / 50);
  }
};

struct Fault {
  const char* name;
  const char* kind;
  const char* op;
  std::string inputs;
  const char* symptom;
};

void PrintTo(const Fault& fault, std::ostream* stream) { *stream << fault.name; }

std::string many_floats() {
  json values = json::array();
  for (int i = 0; i < 1000; ++i) values.push_back(i);
  return json{{"dtype", "bfloat16"}, {"shape", {500, 2}}, {"strides", {1, 500}}, {"values", values}}
      .dump();
}

const Fault faults[] = {
    {"near_miss", "inaccurate", "exp", three_floats, "<= got <="},
    {"signed_zero", "wrong_value", "assign",
     R"({"dtype": "float16", "shape": [], "values": ["-0.0"]})", "np.signbit"},
    {"complex", "wrong_value", "assign",
     R"({"dtype": "complex64", "shape": [1], "values": [[2, "-0.0"]]})", "np.signbit"},
    {"strides", "wrong_value", "assign",
     R"({"dtype": "int64", "shape": [2, 2], "strides": [1, 2], "misaligned": true,
         "values": [0, 9007199254740993, 9007199254740992, 0]})",
     "AssertionError: 9007199254740992"},
    {"large", "wrong_value", "assign", many_floats(), "AssertionError: 2.0"},
    {"shape", "wrong_shape", "sqrt", R"({"dtype": "float32", "shape": [2, 1], "fill": 4})",
     "AssertionError: (2,)"},
    {"dtype", "wrong_dtype", "sign", three_floats, "AssertionError: int8"},
    {"modified", "input_modified", "neg", three_floats, "an input was changed"},
    {"unwritten", "unwritten_output", "floor", three_floats, "never written"},
    {"overrun", "out_of_bounds", "ceil", three_floats, "Segmentation fault"},
    {"unsteady", "nondeterministic", "trunc", three_floats, "100 different results"},
    {"crash", "crash", "sin", three_floats, "Aborted"},
    {"hang", "hang", "cos", three_floats, "Timeout"},
    {"refusal", "rejects_valid", "tan", three_floats, "ValueError: no tangent"},
    {"acceptance", "accepts_invalid", "add",
     std::string(three_floats) + R"(, {"dtype": "float32", "shape": [2], "fill": 1})",
     "invalid call was accepted"},
};

class ExportedFault : public Export, public ::testing::WithParamInterface<Fault> {};

TEST_P(ExportedFault, FailsUntilItIsFixed) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const Fault& fault = GetParam();
  write_case(fault.op, fault.inputs);
  const char* timeout = fault.kind == std::string("hang") ? "1" : "20";
  const Outcome exported = export_case({"--backend", mock_backend(), "--timeout", timeout});
  ASSERT_EQ(exported.exit, 0) << exported.output;
  const std::string script = reports::read_file(path("exported/reproduce.py"));
  EXPECT_THAT(script, AllOf(::testing::StartsWith(std::string("# ") + fault.kind),
                            Not(HasSubstr("import opconform"))));

  const std::string library = "PYTHONPATH=" + source_path("tests/export/mock_library");
  const Outcome faulty = run_script(library_python("onnx"), {library});
  EXPECT_NE(faulty.exit, 0) << script;
  EXPECT_THAT(faulty.output, HasSubstr(fault.symptom)) << script;
  const Outcome fixed = run_script(library_python("onnx"), {library, "FIXED=1"});
  EXPECT_EQ(fixed.exit, 0) << fixed.output << script;
  EXPECT_THAT(fixed.output, Not(HasSubstr("harmed")));
}

INSTANTIATE_TEST_SUITE_P(Each, ExportedFault, ::testing::ValuesIn(faults),
                         ::testing::PrintToStringParamName());

TEST_F(Export, WritesNothingThatWouldMislead) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const auto expect_refusal = [&](const std::vector<std::string>& options, const char* cause) {
    const Outcome outcome = export_case(options);
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.output, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(path("exported")));
  };
  write_case("log", three_floats);
  expect_refusal({"--backend", mock_backend()}, "not one that PyTorch or Paddle returned");
  write_case("exp", three_floats);
  expect_refusal({}, "needs one --backend");
  expect_refusal({"--format", "onx"}, "onnx");
  expect_refusal({"--backend", test_backend("planted")}, "nothing to reproduce");
  expect_refusal({"--backend", test_backend("planted") + ",bug=exp_8_ulp_off"}, "writes none");
  write_case("log2", three_floats);
  expect_refusal({"--format", "onnx"}, "ONNX has no op");

  write("taken/input_1.npy", "mine");
  EXPECT_EQ(opconform({"export", "case.json", "--format", "npy", "--out", "taken"}).exit, 2);
  EXPECT_EQ(reports::read_file(path("taken/input_1.npy")), "mine");
}

TEST_F(Export, EveryOpOfPyTorchHasAScript) {
  OPCONFORM_NEED_LIBRARY("torch");
  expect_scripts_for_every_op("torch", 130);
}

TEST_F(Export, EveryOpOfPaddleHasAScript) {
  OPCONFORM_NEED_LIBRARY("paddle");
  expect_scripts_for_every_op("paddle", 100);
}

TEST_F(Export, ScriptsShowTheFaultsOfOnnxRuntime) {
  OPCONFORM_NEED_LIBRARY("onnx");
  OPCONFORM_NEED_LIBRARY("onnxruntime");
  const std::string backend =
      "onnxruntime,library=" + library_file("onnxruntime", "libonnxruntime.so");
  const std::filesystem::path onnx_package = library_file("onnx", "onnx_cpp2py_export.cpython");
  const auto expect_fault = [&](const char* symptom) {
    const Outcome exported = export_case({"--backend", backend});
    ASSERT_EQ(exported.exit, 0) << exported.output;
    EXPECT_THAT(run_script(library_python("onnxruntime"),
                           {"PYTHONPATH=" + onnx_package.parent_path().parent_path().string()})
                    .output,
                HasSubstr(symptom));
  };
  write_case(
      "pad",
      R"({"dtype": "float32", "shape": [0], "values": []}, {"dtype": "int64", "shape": [2], "fill": 0})",
      R"("attrs": {"mode": "wrap"}, "variant": {"parameters": "initializer"},)");
  expect_fault("Unexpected mode");
  write_case(
      "matmul",
      R"({"dtype": "float32", "shape": [2, 0], "values": []}, {"dtype": "float32", "shape": [0], "values": []})");
  expect_fault("AssertionError: it was never written");
  write_case(
      "quantize_linear",
      R"({"dtype": "float32", "shape": [], "fill": 0}, {"dtype": "float32", "shape": [], "fill": 1},
                                   {"dtype": "float8_e4m3fn", "shape": [], "fill": 1})");
  expect_fault("AssertionError: 0.0");
}

TEST_F(Export, AScriptShowsAFaultOfPyTorch) {
  OPCONFORM_NEED_LIBRARY("torch");
  write_case("dropout", R"({"dtype": "float32", "shape": [0], "values": []})", R"("outputs": 2,)");
  ASSERT_EQ(export_case({"--backend", "torch,python=" + library_python("torch")}).exit, 0);
  EXPECT_THAT(run_script(library_python("torch")).output, HasSubstr("AssertionError: float32"));
}

TEST_F(Export, AScriptShowsAFaultOfPaddle) {
  OPCONFORM_NEED_LIBRARY("paddle");
  write_case(
      "pad",
      R"({"dtype": "int64", "shape": [1], "fill": 0}, {"dtype": "int64", "shape": [2], "values": [1, 0]},
                       {"dtype": "int64", "shape": [], "fill": 9007199254740993})",
      R"("variant": {"graph": "static"},)");
  ASSERT_EQ(export_case({"--backend", "paddle,python=" + library_python("paddle")}).exit, 0);
  EXPECT_THAT(run_script(library_python("paddle")).output,
              HasSubstr("AssertionError: 9007199254740992"));
}

TEST_F(Export, NumPyReadsTheTensors) {
  OPCONFORM_NEED_LIBRARY("onnx");
  write_case("pad", R"({"dtype": "bfloat16", "shape": [1, 2], "values": [1, -2]},
                       {"dtype": "int64", "shape": [2], "values": [1, 0]}, null,
                       {"dtype": "int32", "shape": [1], "values": [1]})",
             R"("attrs": {"mode": "wrap"},)");
  ASSERT_EQ(export_case({"--format", "npy"}).exit, 0);
  const Outcome read = execute({library_python("onnx"), "-c", R"(
import glob, numpy
for file in sorted(glob.glob("exported/*.npy")):
    print(file, numpy.load(file).dtype, numpy.load(file).tolist()))"});
  EXPECT_EQ(
      read.output,
      "exported/input_0.npy uint16 [[16256, 49152]]\nexported/input_1.npy int64 [1, 0]\n"
      "exported/input_3.npy int32 [1]\nexported/output_0.npy uint16 [[49152, 16256, 49152]]\n");
  EXPECT_THAT(reports::read_file(path("exported/call.txt")), HasSubstr("mode = wrap"));
}

TEST_F(Export, EveryOnnxOpMakesANodeTestThatReadsBack) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const spec::Catalog catalog = ops::builtin_catalog();
  int written = 0;
  for (const spec::OpSpec* spec : catalog.all()) {
    if (spec->onnx_name.empty()) continue;
    SCOPED_TRACE(spec->name);
    Case call = spec::CaseSource(*spec, {.dtype = spec->dtypes[0]}).fresh(1, {}).value().drawn.call;
    for (Input* input : call.data_inputs()) input->layout = {};
    for (const auto& [file, bytes] : cli::onnx_reproducer(catalog, call).files)
      write("nodes/" + spec->name + "/" + file, bytes);
    const cli::NodeVector read = cli::read_node_vectors(catalog, path("nodes/" + spec->name)).at(0);
    EXPECT_TRUE(read.call.inputs == call.inputs &&
                std::ranges::is_permutation(read.call.attributes, call.attributes))
        << describe_call(*spec, call) << " became " << describe_call(*spec, read.call);
    EXPECT_EQ(cli::judge_stored_outputs(catalog, read).objection, std::nullopt);
    ++written;
  }
  EXPECT_GE(written, 140);
  const Outcome checked = execute({library_python("onnx"), "-c", R"(
import glob, onnx
for file in glob.glob("nodes/*/model.onnx"):
    onnx.checker.check_model(file)
for file in glob.glob("nodes/*/*/*.pb"):
    onnx.numpy_helper.to_array(onnx.load_tensor(file)))"});
  EXPECT_EQ(checked.exit, 0) << checked.output;
}

}  // namespace
}  // namespace opconform::testing
