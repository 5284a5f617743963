// Whether the catalog is whole: against ONNX's schemas, ONNX Runtime's kernels and the manual.
// OPCONFORM_OPS=conv,max_pool narrows the check of each schema.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "framework/spec/case_source.hpp"
#include "tests/onnx/scope.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"
#include "tests/support/specs.hpp"

namespace opconform::testing {
namespace {

using Json = nlohmann::json;
using spec::AttributeSpec;
using spec::OpSpec;
/// What a spec lacks.
using Gaps = std::vector<std::string>;

const std::string float8s = "float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz";
const std::string no_float8_arithmetic = "ONNX does not say what a product that overflows becomes";

/// Each with the reason. One that is listed and is no gap fails the check too.
const std::map<std::string, std::string> left_out{
    {"Attention: attn_mask as int16 int32 int64 int8 uint16 uint32 uint64 uint8",
     "its text gives a meaning only to masks of bool and of the queries' dtype"},
    {"Constant: attribute sparse_value", "a call has no sparse tensors"},
    {"Constant: attribute value_string", "strings"},
    {"Constant: attribute value_strings", "strings"},
    {"Dropout: data as " + float8s, no_float8_arithmetic},
    {"Dropout: output as " + float8s, no_float8_arithmetic},
    {"Dropout: ratio as " + float8s, no_float8_arithmetic},
    {"Range: a case with stash_type",
     "no setting asks for more than the default; a case file may give one"},
};

Json printed_by(const std::string& library, const std::string& script) {
  const Outcome outcome =
      Workspace().execute({library_python(library), source_path("tests/onnx/" + script)});
  if (outcome.exit != 0) throw std::runtime_error(outcome.output);
  return Json::parse(outcome.output);
}

const Json& schemas() {
  static const Json all = printed_by("onnx", "print_schemas.py");
  return all;
}

bool has_default(const AttributeSpec& attribute, const Json& value) {
  if (attribute.holds_dtype()) {
    return value == 0 ||
           value == static_cast<int>(dtype_named(std::get<std::string>(attribute.by_default)));
  }
  if (attribute.presence != AttributeSpec::Presence::has_default) return false;
  if (const double* real = std::get_if<double>(&attribute.by_default))
    return value == static_cast<float>(*real);
  return std::visit([](const auto& own) { return Json(own); }, attribute.by_default) == value;
}

void check_attributes(const OpSpec& spec, const Json& schema, Gaps& gaps) {
  for (const auto& [name, declared] : schema["attributes"].items()) {
    // A call gives it as one more input.
    if (declared["type"] == "TENSOR" && spec.inputs.size() > schema["inputs"].size()) continue;
    const auto own = std::ranges::find(spec.attributes, name, &AttributeSpec::name);
    if (own == spec.attributes.end()) {
      gaps.push_back("attribute " + name);
    } else if (declared["required"] != (own->presence == AttributeSpec::Presence::required)) {
      gaps.push_back("presence of " + name);
    } else if (!declared["default"].is_null() && !has_default(*own, declared["default"])) {
      gaps.push_back("default of " + name);
    }
  }
}

void check_inputs(const OpSpec& spec, const Json& schema, Gaps& gaps) {
  size_t slot = 0;
  for (const Json& formal : schema["inputs"]) {
    const spec::InputSpec* own = slot < spec.inputs.size() ? &spec.inputs[slot++] : nullptr;
    if (own == nullptr || own->optional != (formal["option"] == "Optional") ||
        own->variadic != (formal["option"] == "Variadic")) {
      gaps.push_back("input " + formal["name"].get<std::string>());
    }
  }
}

/// What the valid calls among an op's drawn cases have had.
struct Reach {
  void add(const Case& call, const spec::Signature& signature) {
    for (const NamedValue& attribute : call.attributes) attributes.insert(attribute.name);
    for (size_t slot = 0; slot < call.inputs.size(); ++slot) {
      if (const auto& input = call.inputs[slot]) inputs[slot].insert(input->tensor.dtype());
    }
    for (size_t slot = 0; slot < signature.outputs.size(); ++slot)
      outputs[slot].insert(signature.outputs[slot].dtype);
  }

  std::set<std::string> attributes;
  std::map<size_t, std::set<DType>> inputs;
  std::map<size_t, std::set<DType>> outputs;
};

Reach reach_of(const OpSpec& spec) {
  // As many as a default run gives an op of one dtype.
  constexpr int64_t cases = 1000;
  Reach reach;
  for (const DType dtype : spec.dtypes) {
    const spec::CaseSource source(spec, {.dtype = dtype, .validates = true});
    for (int64_t number = 0; number < cases / std::ssize(spec.dtypes); ++number) {
      const uint64_t seed = generators::case_seed(0, spec.name, dtype, number);
      const auto [drawn, assessment] =
          source.fresh(seed, {generators::Scale::ordinary, number}).value();
      if (assessment.broken == nullptr) reach.add(drawn.call, assessment.signature);
    }
  }
  return reach;
}

void check_dtypes(const Json& formals, std::map<size_t, std::set<DType>> drawn, Gaps& gaps) {
  for (size_t slot = 0; slot < formals.size(); ++slot) {
    std::vector<std::string_view> missing;
    for (const DType dtype : formals[slot]["dtypes"].get<DTypes>()) {
      if (!drawn[slot].contains(dtype)) missing.push_back(name(dtype));
    }
    std::ranges::sort(missing);
    if (missing.empty()) continue;
    gaps.push_back(
        fmt::format("{} as {}", formals[slot]["name"].get<std::string>(), fmt::join(missing, " ")));
  }
}

Gaps gaps_of(const OpSpec& spec, const Json& schema) {
  Gaps gaps;
  check_attributes(spec, schema, gaps);
  check_inputs(spec, schema, gaps);
  const Reach reach = reach_of(spec);
  for (const AttributeSpec& attribute : spec.attributes) {
    if (!reach.attributes.contains(attribute.name)) gaps.push_back("a case with " + attribute.name);
  }
  check_dtypes(schema["inputs"], reach.inputs, gaps);
  check_dtypes(schema["outputs"], reach.outputs, gaps);
  return gaps;
}

TEST(Catalog, HasEveryOnnxOpInScope) {
  OPCONFORM_NEED_LIBRARY("onnx");
  std::set<std::string> in_scope;
  for (const auto& [op, schema] : schemas().items()) in_scope.insert(op);
  for (const std::string& op : ops_out_of_scope) EXPECT_EQ(in_scope.erase(op), 1) << op;
  EXPECT_EQ(in_scope.size(), 162);

  std::set<std::string> claimed;
  for (const OpSpec* spec : catalog().all()) {
    if (!spec->onnx_name.empty()) claimed.insert(spec->onnx_name);
  }
  EXPECT_THAT(claimed, ::testing::ContainerEq(in_scope));
}

TEST(Catalog, HasTheCommonOpsThatOnnxLacks) {
  std::set<std::string> others;
  for (const OpSpec* spec : catalog().all()) {
    if (spec->onnx_name.empty()) others.insert(spec->name);
  }
  const std::set<std::string> of_paddle{"empty", "pad3d", "paddle_arange"};
  std::set<std::string> wanted{"atan2",     "copysign", "expm1", "flip", "floor_divide", "hypot",
                               "linspace",  "log10",    "log1p", "log2", "logaddexp",    "randint",
                               "remainder", "roll",     "rsqrt", "sort", "trunc",        "var"};
  wanted.insert(of_paddle.begin(), of_paddle.end());
  EXPECT_THAT(others, ::testing::ContainerEq(wanted));
}

TEST(Catalog, DrawsEveryAttributeInputOutputAndDtypeOfTheSchemas) {
  OPCONFORM_NEED_LIBRARY("onnx");
  std::map<std::string, std::string> unmet = left_out;
  for (const OpSpec* spec : catalog().all()) {
    if (spec->onnx_name.empty() || !is_chosen(catalog(), spec->onnx_name)) continue;
    for (const std::string& gap : gaps_of(*spec, schemas().at(spec->onnx_name))) {
      if (unmet.erase(spec->onnx_name + ": " + gap) == 0)
        ADD_FAILURE() << spec->onnx_name << ": " << gap;
    }
  }
  if (chosen_ops() != nullptr) return;
  EXPECT_THAT(unmet, ::testing::IsEmpty()) << "need not be left out";
}

/// The op and dtype pairs of the catalog for which ONNX Runtime registers a CPU kernel.
std::set<std::string> cells_with_a_kernel() {
  const Json kernels = printed_by("onnxruntime", "print_kernels.py");
  std::set<std::string> cells;
  for (const OpSpec* spec : catalog().all()) {
    if (!kernels.contains(spec->onnx_name)) continue;
    const auto data = std::ranges::find_if(spec->inputs, [](const spec::InputSpec& input) {
      return input.role == Role::data && !input.selects;
    });
    const Json& kernel = kernels[spec->onnx_name];
    const auto slot = static_cast<size_t>(data - spec->inputs.begin());
    const bool by_input = data != spec->inputs.end() && slot < kernel["inputs"].size();
    for (const Json& registered : by_input ? kernel["inputs"][slot] : kernel["output"]) {
      const DType dtype = dtype_named(registered.get<std::string>());
      if (std::ranges::count(spec->dtypes, dtype) > 0)
        cells.insert(fmt::format("{} {}", spec->name, name(dtype)));
    }
  }
  return cells;
}

TEST(Catalog, ReachesEveryCpuKernelOfOnnxRuntime) {
  OPCONFORM_NEED_LIBRARY("onnxruntime");
  OPCONFORM_NEED_LIBRARY("onnxruntime-cpp");
  std::set<std::string> unreached = cells_with_a_kernel();
  EXPECT_GT(unreached.size(), 700);
  // These are registered, but the kernel then says itself that it does not support the dtype.
  for (const DType dtype : dtypes::float8s())
    unreached.erase(fmt::format("constant_of_shape {}", name(dtype)));
  // Most cells show at once; the others have a kernel for only a few of their calls.
  for (const char* cases : {"3", "100"}) {
    std::set<std::string> ops;
    for (const std::string& cell : unreached) ops.insert(cell.substr(0, cell.find(' ')));
    if (ops.empty()) break;
    const Outcome outcome =
        Workspace().run("onnxruntime,library=" + library_file("onnxruntime", "libonnxruntime.so"),
                        {"--op", fmt::to_string(fmt::join(ops, ",")), "--cases", cases, "--where",
                         "broken_rule=none", "elements=1..64", "--known",
                         source_path("backends/onnxruntime/known.json")});
    ASSERT_LE(outcome.exit, 1) << outcome.output;
    for (const Json& cell : outcome.report["coverage"]) {
      if (cell["cases"] > 0)
        unreached.erase(cell["op"].get<std::string>() + " " + cell["dtype"].get<std::string>());
    }
  }
  EXPECT_EQ(fmt::to_string(fmt::join(unreached, ", ")), "");
}

TEST(Catalog, HasCurrentPagesOfOpsAndBugs) {
  const Outcome outcome = Workspace().execute(
      {source_path("scripts/docs"), "--check", "--program", build_path("bin/opconform")});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
}

}  // namespace
}  // namespace opconform::testing
