#include "reports/export/script_check.hpp"

#include <fmt/format.h>

#include <cmath>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "reports/export/python_tensor.hpp"

namespace opconform::reports {
namespace {

std::string element(std::string_view outputs, const Mismatch& mismatch) {
  return fmt::format(
      "{}[{}][{}]", outputs, mismatch.output,
      mismatch.index.empty() ? "()" : fmt::to_string(fmt::join(mismatch.index, ", ")));
}

/// The first word of a mismatch's text, which reads back as the same value of its dtype.
Number number_at_start(std::string_view text, DType dtype) {
  const auto number = parse_number(text.substr(0, text.find(' ')));
  if (!number) throw InputError(fmt::format("a script cannot check that a value is '{}'", text));
  return std::isfinite(*number) ? nearest_value(dtype, *number) : *number;
}

/// `got` is a double or an integer in the script, so its limits are written out in full.
std::string exact_text(Number value, DType dtype) {
  return python_number(value, is_integral(dtype) ? dtype : DType::float64);
}

std::string is_exactly(Number expected, DType dtype, bool sign_matters) {
  if (std::isnan(expected)) return "np.isnan(got)";
  std::string equal = "got == " + exact_text(expected, dtype);
  if (!sign_matters) return equal;
  return fmt::format("{} and {}np.signbit(got)", equal, std::signbit(expected) ? "" : "not ");
}

std::string is_allowed(const Mismatch& mismatch, DType dtype) {
  constexpr std::string_view between = " to ";
  const size_t middle = mismatch.allowed.find(between);
  if (middle == std::string::npos) {
    const Number expected = number_at_start(mismatch.expected, dtype);
    return is_exactly(expected, dtype, expected == 0 && number_at_start(mismatch.got, dtype) == 0);
  }
  const auto limit = [&](size_t start) {
    return exact_text(number_at_start(mismatch.allowed.substr(start), dtype), dtype);
  };
  return fmt::format("{} <= got <= {}", limit(0), limit(middle + between.size()));
}

/// A mismatch does not say which part of a complex number it is of, but its expected value does.
std::vector<std::string_view> parts_meant(const Mismatch& mismatch, const Tensor& ideal) {
  if (!is_complex(ideal.dtype())) return {""};
  int64_t index = 0;
  for (size_t axis = 0; axis < mismatch.index.size(); ++axis)
    index = index * ideal.shape()[axis] + mismatch.index[axis];
  const auto holds_it = [&](int64_t lane) {
    return lane_text(Tensor::scalar(ideal.dtype(), ideal.number(lane)), 0) == mismatch.expected;
  };
  if (holds_it(2 * index) && holds_it(2 * index + 1)) return {".real", ".imag"};
  return {holds_it(2 * index) ? ".real" : ".imag"};
}

std::string check_values(const ScriptSource& source) {
  std::string text = "outputs = run()\n";
  for (const Mismatch& mismatch : source.finding.failure.mismatches) {
    const Tensor& ideal = source.ideal.at(static_cast<size_t>(mismatch.output));
    for (const std::string_view part : parts_meant(mismatch, ideal)) {
      text += fmt::format("got = {}({}{})\nassert {}, got\n",
                          is_integral(ideal.dtype()) ? "int" : "float",
                          element("outputs", mismatch), part, is_allowed(mismatch, ideal.dtype()));
    }
  }
  return text;
}

std::string check_types(const ScriptSource& source) {
  std::string text = "outputs = run()\n";
  if (source.run_function.find("\n    return ") == std::string::npos) return "run()\n";
  for (size_t i = 0; i < source.ideal.size(); ++i) {
    const Tensor& ideal = source.ideal[i];
    std::vector<std::string> shapes{python_tuple(ideal.shape())};
    if (ideal.shape() == source.ideal[0].shape())
      std::ranges::transform(source.other_shapes, std::back_inserter(shapes), python_tuple);
    text += fmt::format(
        "assert outputs[{0}].dtype == {1}, outputs[{0}].dtype\n"
        "assert outputs[{0}].shape in [{2}], outputs[{0}].shape\n",
        i, python_dtype(ideal.dtype()), fmt::join(shapes, ", "));
  }
  return text;
}

std::string check_written(const Failure& failure) {
  std::string text = "first = run()\nFILL = 0\nsecond = run()\n";
  for (const Mismatch& mismatch : failure.mismatches) {
    text += fmt::format("assert {}.tobytes() == {}.tobytes(), \"it was never written\"\n",
                        element("first", mismatch), element("second", mismatch));
  }
  return text;
}

std::string check_inputs_kept(const Case& call, const std::vector<std::string>& input_lines) {
  std::vector<std::string> names;
  for (const std::string& line : input_lines) {
    if (!call.in_place || !line.starts_with("x0 ")) names.push_back(line.substr(0, line.find(' ')));
  }
  return fmt::format(
      "before = [x.tobytes() for x in [{0}]]\nrun()\n"
      "assert before == [x.tobytes() for x in [{0}]], \"an input was changed\"\n",
      fmt::join(names, ", "));
}

std::string check_repeatable(const std::vector<std::string>& input_lines) {
  std::string text = "results = set()\nfor FILL in range(100):\n";
  for (const std::string& line : input_lines) text += "    " + line + "\n";
  return text +
         "    results.add(tuple(output.tobytes() for output in run()))\n"
         "assert len(results) == 1, f\"one call gave {len(results)} different results\"\n";
}

constexpr const char* check_refused = R"(try:
    run()
except Exception as error:
    print("refused:", error)
else:
    raise AssertionError("an invalid call was accepted")
)";

constexpr const char* show_values = R"(values = run()[0].astype(np.float64)
print(values)
print("least", values.min(), "greatest", values.max(), "mean", values.mean(), "std", values.std())
)";

}  // namespace

std::string why_unchecked(const Finding& finding) {
  const Failure& failure = finding.failure;
  if (failure.kind == Kind::distribution) return "the statistical tests take many calls";
  if (failure.message.find("in the further call") != std::string::npos)
    return "the fault showed in a further call that the statistical tests made";
  if (failure.message.ends_with("rounding mode changed"))
    return "NumPy cannot read the rounding mode";
  return "";
}

std::string script_check(const ScriptSource& source, const std::vector<std::string>& input_lines) {
  if (!why_unchecked(source.finding).empty()) return show_values;
  const Failure& failure = source.finding.failure;
  switch (failure.kind) {
    case Kind::wrong_value:
    case Kind::inaccurate:
      return check_values(source);
    case Kind::wrong_shape:
    case Kind::wrong_dtype:
      return check_types(source);
    case Kind::unwritten_output:
      return check_written(failure);
    case Kind::input_modified:
      return check_inputs_kept(source.finding.smallest, input_lines);
    case Kind::nondeterministic:
      return check_repeatable(input_lines);
    case Kind::accepts_invalid:
      return check_refused;
    case Kind::hang:
      return fmt::format("faulthandler.dump_traceback_later({}, exit=True)\nrun()\n",
                         source.timeout);
    case Kind::crash:
    case Kind::out_of_bounds:
      return "faulthandler.enable()\nrun()\n";
    default:
      return "run()\n";
  }
}

}  // namespace opconform::reports
