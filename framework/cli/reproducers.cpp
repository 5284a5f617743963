#include "framework/cli/reproducers.hpp"

#include <fmt/format.h>

#include <cstring>

#include "framework/cli/backend_argument.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "framework/engine/verdict.hpp"
#include "framework/engine/worker_executor.hpp"
#include "framework/onnx/node_test_writer.hpp"
#include "reports/console_finding.hpp"
#include "reports/export/python_tensor.hpp"
#include "reports/export/script.hpp"
#include "reports/files.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;

/// None for a call that has no right result.
std::vector<Tensor> right_outputs(const spec::OpSpec& spec, const Case& call,
                                  std::vector<std::string>& caveats) {
  const spec::Assessment assessment = assess(spec, call);
  if (assessment.broken != nullptr) {
    caveats.push_back(fmt::format("the call breaks rule {} ({}), so it has no outputs",
                                  assessment.broken->id, assessment.broken->text));
    return {};
  }
  const spec::Call view(spec, call);
  const engine::Reply reply{.outputs = engine::ideal_outputs(view, assessment.signature)};
  const int64_t open = engine::judge(view, assessment, reply).accuracy.unjudged_elements;
  if (spec.statistics || !spec.reference) {
    caveats.emplace_back("the outputs are one right answer of many: compare only their shapes");
  } else if (open > 0) {
    caveats.push_back(
        fmt::format("the standard leaves {} of the output elements open; they hold 1", open));
  }
  return reply.outputs;
}

void note_layouts(const Case& call, std::vector<std::string>& caveats) {
  const auto is_laid_out = [](const auto& input) { return input && input->layout != Layout(); };
  if (call.in_place || std::ranges::any_of(call.inputs, is_laid_out))
    caveats.emplace_back("the case is strided, misaligned or in place, which this format loses");
}

onnx::StoredTensor to_stored(const Tensor& tensor) {
  return {static_cast<oc_dtype>(tensor.dtype()),
          {tensor.shape().begin(), tensor.shape().end()},
          {tensor.bytes().begin(), tensor.bytes().end()}};
}

bool has_variant(const Case& call, std::string_view name, std::string_view text) {
  const Value* value = find_value(call.variant, name);
  return value != nullptr && to_text(*value) == text;
}

int opset_of(const Case& call) {
  const auto* opset = std::get_if<int64_t>(find_value(call.variant, "opset"));
  if (opset != nullptr && (*opset < 1 || *opset > INT16_MAX))
    throw InputError(fmt::format("there is no opset {}", *opset));
  return opset != nullptr ? static_cast<int>(*opset) : 0;
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    if (mkdtemp(path_.data()) == nullptr)
      throw InputError(fmt::format("cannot make {}: {}", path_, std::strerror(errno)));
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }
  /// Empty if there is no such file.
  std::string read(const char* name) const {
    const fs::path file = fs::path(path_) / name;
    return fs::exists(file) ? reports::read_file(file) : "";
  }

 private:
  std::string path_ = fs::temp_directory_path() / "opconform-XXXXXX";
};

[[noreturn]] void refuse_script(const Finding& finding, std::string_view cause) {
  throw InputError(
      fmt::format("there is no script for this case on {}: {}. Use --format onnx or npy",
                  finding.backend, cause));
}

/// Makes the call once more, with the backend writing down what it does.
std::string record_run(const spec::Catalog& catalog, const Finding& finding,
                       BackendOptions options) {
  const TemporaryFolder folder;
  options.backends[0] = with_option(options.backends[0], "script_folder", folder.path());
  engine::Backends backends;
  try {
    backends = options.load(catalog);
  } catch (const InputError& error) {
    const bool lacks_option = std::strstr(error.what(), "no option 'script_folder'") != nullptr;
    refuse_script(finding, lacks_option ? "the backend writes none" : error.what());
  }
  const spec::OpSpec& spec = catalog.named(finding.smallest.op);
  const spec::Assessment assessment = assess(spec, finding.smallest);
  engine::WorkerExecutor executor(*backends[0]);
  executor.select(*backends[0]->support(spec));
  const engine::Request request{finding.smallest, assessment.signature, 0};
  executor.run({&request, 1});

  if (const std::string obstacle = folder.read("obstacle.txt"); !obstacle.empty())
    refuse_script(finding, obstacle);
  std::string run;
  if (reports::needs_own_outputs(finding.failure.kind)) run = folder.read("run_into_blanks.py");
  if (run.empty()) run = folder.read("run.py");
  if (run.empty())
    refuse_script(finding, "it fails before it calls its library, or runs on another machine");
  return run;
}

}  // namespace

Reproducer npy_reproducer(const spec::Catalog& catalog, const Case& call) {
  const spec::OpSpec& spec = catalog.named(call.op);
  Reproducer result;
  std::string listing = describe_call(spec, call) + "\n\n";
  const auto add = [&](const std::string& file, const Tensor& tensor, const std::string& role) {
    result.files[file] = reports::npy_file(tensor);
    listing += fmt::format("{}: {}, {}{}\n", file, role, to_text(tensor.type()),
                           reports::numpy_has(tensor.dtype()) ? "" : ", stored as its bits");
  };
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (const auto& input = call.inputs[i])
      add(fmt::format("input_{}.npy", i), input->tensor, spec.input_at(i).name);
  }
  for (size_t i = 0; const Tensor& output : right_outputs(spec, call, result.caveats))
    add(fmt::format("output_{}.npy", i++), output, "the ideal result");
  note_layouts(call, result.caveats);
  result.files["call.txt"] = listing;
  return result;
}

Reproducer onnx_reproducer(const spec::Catalog& catalog, const Case& call) {
  const spec::OpSpec& spec = catalog.named(call.op);
  if (spec.onnx_name.empty())
    throw InputError(fmt::format("ONNX has no op for {}; use --format npy", spec.name));
  Reproducer result;
  onnx::StoredCall stored{.op = spec.onnx_name,
                          .opset = opset_of(call),
                          .has_initializers = has_variant(call, "parameters", "initializer"),
                          .static_dimensions = !has_variant(call, "dimensions", "dynamic")};
  for (const auto& [name, value] : call.attributes) stored.attributes[name] = value;
  for (const auto& input : call.inputs)
    stored.inputs.push_back(input ? std::optional(to_stored(input->tensor)) : std::nullopt);
  for (const Tensor& output : right_outputs(spec, call, result.caveats))
    stored.outputs.emplace_back(to_stored(output));
  note_layouts(call, result.caveats);
  try {
    result.files = onnx::node_test_files(stored, has_variant(call, "omitted", "empty_name"));
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("the case cannot be written as an ONNX node: {}", error.what()));
  }
  return result;
}

Reproducer script_reproducer(const spec::Catalog& catalog, const engine::SavedCase& saved,
                             const BackendOptions& backend, const engine::Policy& policy) {
  const Report report = engine::replay(catalog, backend.load(catalog), {saved}, policy);
  if (report.findings.empty()) {
    const auto& reasons = report.coverage[0].unsupported_reasons;
    throw InputError(fmt::format("{} {} {}, so there is nothing to reproduce{}", saved.path,
                                 reasons.empty() ? "passes on" : "is unsupported by",
                                 reports::backend_title(report.backends[0]),
                                 reasons.empty() ? "" : ": " + reasons.begin()->first));
  }
  const Finding& finding = report.findings[0];
  const spec::OpSpec& spec = catalog.named(finding.smallest.op);
  std::vector<std::string> of_stored_outputs;
  Reproducer result{
      reports::script_files({.finding = finding,
                             .backend = reports::backend_title(report.backends[0]),
                             .run_function = record_run(catalog, finding, backend),
                             .ideal = right_outputs(spec, finding.smallest, of_stored_outputs),
                             .other_shapes = assess(spec, finding.smallest).signature.alternatives,
                             .timeout = backend.timeout})};
  if (const std::string reason = reports::why_unchecked(finding); !reason.empty())
    result.caveats.push_back("the script prints the values and checks nothing, since " + reason);
  return result;
}

}  // namespace opconform::cli
