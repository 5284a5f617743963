#include "reports/export/script.hpp"

#include <fmt/format.h>

#include <cctype>
#include <numeric>

#include "framework/core/names.hpp"
#include "reports/export/python_tensor.hpp"
#include "reports/export/script_check.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {

extern const std::string_view script_parts;  // script_parts.py, embedded by CMake.

namespace {

using Files = std::map<std::string, std::string>;

constexpr int64_t most_spelled_out = 256;

/// As a whole word.
bool mentions(std::string_view code, std::string_view word) {
  const auto joins = [&](size_t at) {
    return at < code.size() &&
           (std::isalnum(static_cast<unsigned char>(code[at])) || code[at] == '_');
  };
  for (size_t at = 0; (at = code.find(word, at)) != std::string_view::npos; ++at) {
    if (!joins(at - 1) && !joins(at + word.size())) return true;
  }
  return false;
}

/// The first two lines hold no text of a backend's, since Python takes an encoding from them.
std::string opening_comment(const ScriptSource& source) {
  const Finding& finding = source.finding;
  const std::string unchecked = why_unchecked(finding);
  std::string text = fmt::format(
      "{} in {}. This script {}.\n\nseen on: {}\ncall: {}", name(finding.failure.kind),
      finding.smallest.op,
      unchecked.empty() ? "fails until that is fixed" : "only prints the values: " + unchecked,
      source.backend, finding.call);
  if (!finding.failure.message.empty()) text += "\n" + finding.failure.message;
  for (const Mismatch& each : finding.failure.mismatches) {
    text += fmt::format("\noutput {} at {}: expected {}, got {}", each.output, to_text(each.index),
                        each.expected, each.got);
  }
  std::string comment;
  for (const std::string& line : split(printable(text), '\n'))
    comment += line.empty() ? "#\n" : "# " + line + "\n";
  return comment;
}

std::string values_of(const std::string& name, const Tensor& tensor, Files& files) {
  if (tensor.size() <= most_spelled_out) return python_array(tensor);
  const auto bytes = tensor.bytes();
  const auto width = static_cast<size_t>(info(tensor.dtype()).size);
  if (std::ranges::equal(bytes.subspan(width), bytes.first(bytes.size() - width))) {
    return fmt::format("np.full({}, {})", python_tuple(tensor.shape()),
                       python_array(Tensor(tensor.dtype(), {}, tensor.element(0))));
  }
  files[name + ".npy"] = npy_file(tensor);
  const std::string loaded =
      fmt::format("np.load(pathlib.Path(__file__).parent / \"{}.npy\")", name);
  return numpy_has(tensor.dtype())
             ? loaded
             : fmt::format("{}.view({})", loaded, python_dtype(tensor.dtype()));
}

std::string input_line(const std::string& name, const Input& input, bool guarded, Files& files) {
  const std::string values = values_of(name, input.tensor, files);
  const Layout& layout = input.layout;
  if (layout == Layout() && !guarded) return name + " = " + values;
  std::vector<size_t> row_major(input.tensor.shape().size());
  std::iota(row_major.begin(), row_major.end(), 0);
  const Shape strides =
      layout.strides.empty() ? strides_for_order(input.tensor.shape(), row_major) : layout.strides;
  return fmt::format("{} = laid_out({}, strides={}{})", name, values, python_tuple(strides),
                     layout.misaligned && !guarded ? ", offset=1" : "");
}

std::string part_named(std::string_view name) {
  const size_t start = script_parts.find(fmt::format("def {}(", name));
  std::string_view part = script_parts.substr(start, script_parts.find("\n\n\n", start) - start);
  if (part.ends_with('\n')) part.remove_suffix(1);
  return fmt::format("{}\n\n\n", part);
}

/// The definitions that `code` needs.
std::string parts_for(const std::string& code, const Failure& failure) {
  const bool lays_out = mentions(code, "laid_out");
  if (!lays_out && !mentions(code, "blank")) return "";
  std::string allocate = part_named("allocate");
  if (failure.kind == Kind::out_of_bounds) {
    const bool before_start = failure.message.find("byte -") != std::string::npos;
    allocate = part_named("allocate_guarded") +
               fmt::format("allocate = functools.partial(allocate_guarded, at_start={})\n\n\n",
                           before_start ? "True" : "False");
  }
  return "FILL = 0xF7\n\n\n" + allocate + part_named("blank") +
         (lays_out ? part_named("laid_out") : "");
}

std::string imports_for(const std::string& code, std::string_view of_backend) {
  std::string text;
  for (const char* module : {"ctypes", "faulthandler", "functools", "mmap", "pathlib"}) {
    if (mentions(code, module)) text += fmt::format("import {}\n", module);
  }
  if (mentions(code, "Any")) text += "from typing import Any\n";
  if (!text.empty()) text += "\n";
  if (mentions(code, "ml_dtypes")) text += "import ml_dtypes\n";
  return fmt::format("{}import numpy as np\n{}", text, of_backend);
}

}  // namespace

bool needs_own_outputs(Kind kind) {
  return kind == Kind::out_of_bounds || kind == Kind::unwritten_output;
}

Files script_files(const ScriptSource& source) {
  const Failure& failure = source.finding.failure;
  const size_t start = std::min(source.run_function.find("def run("), source.run_function.size());
  const std::string run = source.run_function.substr(start);

  Files files;
  std::vector<std::string> input_lines;
  const auto& inputs = source.finding.smallest.inputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string name = fmt::format("x{}", i);
    const std::optional<Input>& input = inputs[i];
    if (input && mentions(run, name))
      input_lines.push_back(input_line(name, *input, failure.kind == Kind::out_of_bounds, files));
  }
  std::string code =
      fmt::format("{}{}{}\n\n{}", fmt::join(input_lines, "\n"), input_lines.empty() ? "" : "\n\n\n",
                  run, script_check(source, input_lines));
  code.insert(0, parts_for(code, failure));
  if (code.starts_with("def ")) code.insert(0, "\n");
  files["reproduce.py"] =
      fmt::format("{}{}\n{}", opening_comment(source),
                  imports_for(code, source.run_function.substr(0, start)), code);
  return files;
}

}  // namespace opconform::reports
