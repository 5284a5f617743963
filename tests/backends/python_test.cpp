// The Python backend itself, on small files of NumPy kernels.
#include <gmock/gmock.h>

#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

class Python : public ::testing::Test {
 protected:
  // Any interpreter with NumPy and ml_dtypes would do.
  void SetUp() override { OPCONFORM_NEED_LIBRARY("onnxruntime"); }

  static std::string interpreter() { return library_python("onnxruntime"); }

  std::string backend(const std::string& source) const {
    return workspace.write("kernels.py", "import numpy as np\nimport opconform\n" + source) +
           ",python=" + interpreter();
  }

  Outcome run(const std::string& source, std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.end(), {"--dtype", "float32", "--cases", "60", "--jobs", "1"});
    return workspace.run(backend(source), arguments);
  }

  /// The first finding of that kind; it fails the test if there is none.
  static json finding(const Outcome& outcome, const std::string& kind) {
    const std::vector<json> found = outcome.findings("", kind);
    if (found.empty()) throw std::runtime_error("no " + kind + " in\n" + outcome.output);
    return found[0];
  }

  static void expect_passes(const Outcome& outcome, int cases) {
    ASSERT_EQ(outcome.exit, 0) << outcome.output;
    EXPECT_EQ(outcome.report["summary"]["passed"], cases) << outcome.output;
  }

  static void expect_load_error(const Outcome& outcome, const std::string& text) {
    EXPECT_EQ(outcome.exit, 2);
    EXPECT_THAT(outcome.output, HasSubstr(text));
  }

  Workspace workspace;
};

TEST_F(Python, TheExamplePasses) {
  const Outcome outcome = workspace.run(
      source_path("examples/python_backend/my_kernels.py") + ",python=" + interpreter(),
      {"--cases", "60"});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GT(outcome.report["summary"]["passed"], 1400);
  EXPECT_THAT(outcome.output, HasSubstr("empty tensors"));
}

/// Counts its loads in a file, and crashes on any matrix.
constexpr const char* crashing_backend = R"(
import os
with open(__file__ + ".loads", "a") as loads: loads.write("x")
opconform.fork_workers()
def assign(x):
    if x.ndim == 2:
        print("last words")
        os.abort()
    return x
)";

TEST_F(Python, ForkedWorkersLoadOnceAndStillReportTheirCrashes) {
  const json crash = finding(run(crashing_backend), "crash");
  EXPECT_THAT(crash["message"].get<std::string>(), HasSubstr("SIGABRT"));
  EXPECT_THAT(crash["log"].get<std::string>(), HasSubstr("last words"));
  EXPECT_EQ(crash["shrink"]["confirmed"], true);
  EXPECT_EQ(std::filesystem::file_size(workspace.path("kernels.py.loads")), 1);
}

TEST_F(Python, AnOpThatCrashesLeavesNoDamageToTheNext) {
  const std::string file = backend(R"(
import os
opconform.fork_workers()
damage = []
def assign(x):
    if x.ndim == 2: os.abort()
    damage.append(1)
    return x
def neg(x):
    if damage: os.abort()
    return -x
)");
  const Outcome outcome =
      workspace.run(file, {"--dtype", "float32", "--cases", "60", "--jobs", "1"});
  EXPECT_FALSE(outcome.findings("assign", "crash").empty()) << outcome.output;
  EXPECT_TRUE(outcome.findings("neg").empty()) << outcome.output;
}

TEST_F(Python, AKnownOverrunLeavesNoDamageToTheNextCall) {
  const std::string source = R"(
import os
opconform.fork_workers()
opconform.cannot_check("out_of_bounds", "it copies")
damage = []
def assign(x):
    if x.ndim == 2: damage.append(1)
    elif damage: os.abort()
    return x
)";
  const auto run_with_rule = [&](const std::string& kind) {
    const json rule{{"backend", "kernels"},
                    {"op", "assign"},
                    {"kind", kind},
                    {"when", {{"rank", 2}}},
                    {"reason", "it overruns the heap"}};
    const json known{{"format", 1}, {"rules", json::array({rule})}};
    return run(source, {"--where", "elements=..64", "--known",
                        workspace.write("known.json", known.dump())});
  };
  expect_passes(run_with_rule("out_of_bounds"), 60);
  EXPECT_FALSE(run_with_rule("wrong_value").findings("assign", "crash").empty());
}

TEST_F(Python, AWorkerWithASecondThreadIsNotForked) {
  const Outcome outcome = run(R"(
import threading
helper = threading.Thread(target=threading.Event().wait, daemon=True)
helper.start()
opconform.fork_workers()
def assign(x): return x if helper.is_alive() else None
)");
  expect_passes(outcome, 60);
}

TEST_F(Python, AFaultThatNeedsANegativeExtentInAnInputNamedShapeIsReported) {
  const std::string file = backend(R"(
def reshape(x, shape, allowzero=0):
    if -1 in shape: raise ValueError("no inferred extent")
    return x.reshape(opconform.expected()[0][1])
)");
  const Outcome outcome = workspace.run(file, {"--dtype", "float32", "--cases", "60"});
  EXPECT_EQ(outcome.exit, 1) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("no inferred extent"));
}

TEST_F(Python, EveryDtypeAndLayoutCrossesBitForBit) {
  const Outcome outcome =
      workspace.run(backend("def assign(x): return x"), {"--op", "assign", "--cases", "40"});
  expect_passes(outcome, 25 * 40);
}

TEST_F(Python, AFaultAtAnUnsignedZeroIsExplained) {
  const Outcome outcome = workspace.run(backend("def abs(x): return np.maximum(x, np.uint8(1))"),
                                        {"--dtype", "uint8", "--cases", "60"});
  EXPECT_EQ(finding(outcome, "wrong_value")["when"]["values"], "zero") << outcome.output;
}

TEST_F(Python, StridesReachTheKernelUnlessItDeclinesThem) {
  const std::string ignores_strides = "def assign(x): return x.ravel('K').reshape(x.shape)";
  EXPECT_THAT(finding(run(ignores_strides), "wrong_value")["case"].dump(), HasSubstr("strides"));
  expect_passes(run("@opconform.op(strided=False)\n" + ignores_strides), 60);
}

TEST_F(Python, InputsAreTheGuardedMemory) {
  finding(run("def exp(x): return np.exp(x, out=x)", {"--where", "layout=contiguous"}),
          "input_modified");
  const Outcome overrun = run(R"(
def assign(x):
    np.lib.stride_tricks.as_strided(x, (x.size + 1,))[-1] = 1
    return x)",
                              {"--where", "shape=1", "layout=contiguous", "values=1..1"});
  finding(overrun, "out_of_bounds");
}

TEST_F(Python, AttributesArriveAsKeywordsAndOmittedInputsAsNone) {
  const std::string file = workspace.write("case.json", R"({"format": 1, "op": "pad",
    "attrs": {"mode": "edge"},
    "inputs": [{"dtype": "int8", "shape": [1], "values": [7]},
               {"dtype": "int64", "shape": [2], "values": [1, 0]}, null,
               {"dtype": "int32", "shape": [1], "values": [0]}]})");
  const Outcome outcome = workspace.replay(
      file, backend("def pad(*given, **named): raise KeyError((given[2], named))"));
  EXPECT_EQ(finding(outcome, "rejects_valid")["message"],
            "KeyError: (None, {'mode': 'edge'}) (kernels.py:3)");
}

TEST_F(Python, AKernelMayReturnOutputsThatTheCaseDoesNotWant) {
  expect_passes(run("def dropout(x, *_, seed=None): return x, np.ones(x.shape, bool)",
                    {"--where", "training_mode=0"}),
                60);
}

TEST_F(Python, AWrongResultIsNamedForWhatIsWrong) {
  finding(run("def exp(x): return np.exp(x, dtype='float64')"), "wrong_dtype");
  finding(run("def exp(x): return np.exp(x).ravel()"), "wrong_shape");
  EXPECT_THAT(finding(run("def exp(x): pass"), "wrong_shape")["message"].get<std::string>(),
              HasSubstr("got 0"));
  EXPECT_THAT(run("def exp(x): return 'text'").output, HasSubstr("output 0 has dtype <U4"));
}

TEST_F(Python, NotImplementedErrorIsUnsupported) {
  const Outcome outcome = run("def exp(x): raise NotImplementedError('not on this chip')");
  EXPECT_EQ(outcome.exit, 4);
  EXPECT_THAT(outcome.output, HasSubstr("60 cases: not on this chip"));
}

TEST_F(Python, AFailureIsACrash) {
  const Outcome outcome = run("def exp(x): raise opconform.Failure('the device is lost')",
                              {"--where", "rank=0", "layout=contiguous"});
  EXPECT_THAT(finding(outcome, "crash")["message"].get<std::string>(),
              HasSubstr("the device is lost"));
}

TEST_F(Python, PrintsCannotCorruptTheRunAndAreShownAfterACrash) {
  expect_passes(run("def assign(x):\n  print('\\0\\udc80' * 9999)\n  return x"), 60);
  const Outcome crash = run("import os\ndef assign(x):\n  print('last words')\n  os.abort()",
                            {"--where", "rank=0", "layout=contiguous"});
  EXPECT_THAT(crash.output, HasSubstr("SIGABRT"));
  EXPECT_THAT(crash.output, HasSubstr("last words"));
}

TEST_F(Python, ImportsAndPrivateHelpersAreNotOps) {
  workspace.write("neighbour.py", "def tanh(x): return x\ndef copy(x): return x.copy()");
  const Outcome outcome = run(R"(
from math import sqrt
from neighbour import tanh, copy
class Cast: pass
def _add(a, b): return a
exp = np.exp
def assign(x): return copy(x))");
  expect_passes(outcome, 2 * 60);
  expect_passes(run("__all__ = ['exp']\nexp = np.exp\ndef add(a, b): return a"), 60);
}

TEST_F(Python, DeclarationsReachTheReport) {
  const Outcome outcome = workspace.run(backend(R"(
opconform.identify("mine", "2.1", opconform.option("device", "cpu"))
opconform.allow("flush_subnormals")
opconform.cannot_check("input_modified", "it copies")
opconform.set_memory(alignment=256)

@opconform.op("Identity", dtypes=["int8", "float16"], variants={"way": ["plain", 7]})
def copy(x, *, way):
    assert x.size == 0 or x.ctypes.data % 256 == 0
    opconform.note(f"by way of {way!r}")
    return x if way == "plain" else np.zeros_like(x)
)") + ",device=npu",
                                        {"--cases", "40"});
  ASSERT_EQ(outcome.findings().size(), outcome.findings("assign", "wrong_value").size());
  const json found = finding(outcome, "wrong_value");
  EXPECT_EQ(found["case"]["variant"], json({{"way", 7}}));
  EXPECT_EQ(found["message"], "by way of 7");
  EXPECT_EQ(outcome.report["summary"]["cases"], 2 * 40);
  for (const char* text : {"mine 2.1 (npu)", "flush_subnormals", "it copies"}) {
    EXPECT_THAT(outcome.report["backends"].dump() + outcome.output, HasSubstr(text));
  }
}

TEST_F(Python, InPlaceAndInvalidCallsComeOnlyWhenDeclared) {
  const std::string kernel = R"(
def add(a, b, in_place=False):
    if in_place: return np.subtract(a, b, out=a)
    try: return a + b
    except ValueError: return a)";
  expect_passes(run(kernel), 60);
  EXPECT_EQ(
      finding(run("@opconform.op(in_place=True)" + kernel), "wrong_value")["case"]["in_place"],
      true);
  finding(workspace.run(backend("@opconform.op(validates=True)" + kernel), {"--dtype", "float32"}),
          "accepts_invalid");
}

TEST_F(Python, LentOutputsShowWhatWasLeftUnwritten) {
  const std::string start = "def assign(x):\n  out = opconform.output(*opconform.expected()[0])\n";
  expect_passes(run(start + "  out[...] = x\n  return out"), 60);
  expect_passes(run(start + "  out[...] = x\n  return out.view()"), 60);
  const std::string lazy = "  opconform.note('lazily')\n  out.flat[1:] = x.flat[1:]\n  return out";
  EXPECT_EQ(finding(run(start + lazy), "unwritten_output")["message"], "lazily");
}

TEST_F(Python, ThreadsAreSetBeforeNumPyLoads) {
  const std::string file = backend(
      "import os\nraise opconform.Failure(os.environ['OPENBLAS_NUM_THREADS'] + ' threads')");
  expect_load_error(workspace.run(file), "1 threads");
  expect_load_error(workspace.run(file + ",threads=3"), "3 threads");
  expect_load_error(workspace.run(file + ",threads=0"), "threads= takes a whole number");
}

TEST_F(Python, AFileThatCannotLoadSaysWhy) {
  expect_load_error(run(""), "it defines no function");
  expect_load_error(run("def exp(x:"), "SyntaxError");
  expect_load_error(run("import no_such_library"), "install no_such_library");
  expect_load_error(run("opconform.op(dtypes=['float'])"), "'float' is not the name of a dtype");
  expect_load_error(workspace.run(backend("exp = np.exp") + ",speed=9"), "no option 'speed'");
  const Outcome raised = run("1 / 0");
  expect_load_error(raised, "kernels.py\", line 3");
  EXPECT_THAT(raised.output, Not(HasSubstr("_worker.py")));
}

TEST_F(Python, AMissingPackageIsNamed) {
  ASSERT_EQ(workspace.execute({interpreter(), "-m", "venv", "--without-pip", "bare"}).exit, 0);
  const std::string file = workspace.write("copy_it.py", "def assign(x): return x");
  const std::string in_bare = file + ",python=" + workspace.path("bare/bin/python");
  expect_load_error(workspace.run(in_bare), "install numpy");
  expect_load_error(workspace.run(file + ",python=/no/python"), "python=PATH");

  ASSERT_EQ(workspace
                .execute({interpreter(), "-c", R"(
import glob, os, numpy
for folder in glob.glob(numpy.__path__[0] + "*"):
    os.symlink(folder, glob.glob("bare/lib/*/site-packages")[0] + "/" + os.path.basename(folder)))"})
                .exit,
            0);
  const Outcome outcome = workspace.run(in_bare, {"--dtype", "bfloat16,int8", "--cases", "10"});
  expect_passes(outcome, 10);
  EXPECT_THAT(outcome.output, HasSubstr("bfloat16 needs ml_dtypes"));
}

}  // namespace
}  // namespace opconform::testing
