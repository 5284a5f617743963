#include "framework/spec/normalize.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"
#include "framework/spec/blame.hpp"
#include "framework/spec/call.hpp"

namespace opconform::spec {
namespace {

std::optional<int64_t> as_integer(double number) {
  if (!(std::abs(number) <= 0x1p53) || number != std::trunc(number)) return std::nullopt;
  return static_cast<int64_t>(number);
}

/// Converts what was written to the type that the spec declares, where nothing is lost.
struct Converter {
  using Integers = std::vector<int64_t>;
  using Reals = std::vector<double>;
  using Result = std::optional<Value>;

  template <class T>
  Result operator()(const T& /*declared*/, const T& written) const {
    return written;
  }
  Result operator()(const auto& /*declared*/, const auto& /*written*/) const {
    return std::nullopt;
  }
  Result operator()(const double& /*declared*/, const int64_t& written) const {
    return static_cast<double>(written);
  }
  Result operator()(const int64_t& /*declared*/, const double& written) const {
    return as_integer(written);
  }
  Result operator()(const double& /*declared*/, const std::string& written) const {
    const auto number = parse_number(written);
    return number ? Result(static_cast<double>(*number)) : std::nullopt;
  }
  Result operator()(const int64_t& /*declared*/, const std::string& written) const {
    const auto number = parse_number(written);
    const bool fits = number && *number >= INT64_MIN && *number <= INT64_MAX;
    return fits && *number == std::trunc(*number) ? Result(static_cast<int64_t>(*number))
                                                  : std::nullopt;
  }
  Result operator()(const Reals& /*declared*/, const Integers& written) const {
    return Reals(written.begin(), written.end());
  }
  Result operator()(const Integers& /*declared*/, const Reals& written) const {
    Integers list;
    for (const double number : written) {
      if (!as_integer(number)) return std::nullopt;
      list.push_back(*as_integer(number));
    }
    return list;
  }
};

std::string own_spelling(const AttributeSpec& declared, const std::string& text) {
  if (declared.is_free_text) return text;
  if (declared.holds_dtype()) return std::string(name(dtype_named(text)));
  for (const std::string& choice : declared.choices) {
    if (same_name(choice, text)) return choice;
  }
  reject_name("value of " + declared.name, text, declared.choices);
}

void normalize_attributes(const OpSpec& spec, NamedValues& attributes) {
  static constexpr std::array type_names{"an integer", "a number", "text", "a list of integers",
                                         "a list of numbers"};
  std::vector<std::string> known;
  known.reserve(spec.attributes.size());
  for (const AttributeSpec& declared : spec.attributes) known.push_back(declared.name);
  for (NamedValue& entry : attributes) {
    const auto declared = std::ranges::find_if(spec.attributes, [&](const AttributeSpec& each) {
      return same_name(each.name, entry.name);
    });
    if (declared == spec.attributes.end())
      reject_name("attribute of " + spec.name, entry.name, known);
    entry.name = declared->name;
    if (find_value(attributes, entry.name) != &entry.value)
      throw InputError(fmt::format("attrs: '{}' is given twice", entry.name));
    auto converted = std::visit(Converter{}, declared->by_default, entry.value);
    if (!converted) {
      throw InputError(fmt::format("attrs.{}: must be {}", entry.name,
                                   type_names[declared->by_default.index()]));
    }
    entry.value = std::move(*converted);
    if (auto* text = std::get_if<std::string>(&entry.value)) *text = own_spelling(*declared, *text);
  }
  for (const AttributeSpec& declared : spec.attributes) {
    if (declared.presence == AttributeSpec::Presence::required &&
        !find_value(attributes, declared.name)) {
      throw InputError(fmt::format("attrs: {} needs '{}'", spec.name, declared.name));
    }
  }
}

void normalize_inputs(const OpSpec& spec, Case& call) {
  while (!call.inputs.empty() && !call.inputs.back()) call.inputs.pop_back();
  if (call.inputs.size() > spec.inputs.size() && !spec.is_variadic()) {
    throw InputError(fmt::format("inputs: {} takes at most {}, not {}", spec.name,
                                 spec.inputs.size(), call.inputs.size()));
  }
  for (size_t i = 0; i < std::max(spec.inputs.size(), call.inputs.size()); ++i) {
    const InputSpec& declared = spec.input_at(i);
    if (i < call.inputs.size() && call.inputs[i]) {
      call.inputs[i]->role = declared.role;
      if (declared.role == Role::parameter && call.inputs[i]->layout != Layout()) {
        throw InputError(fmt::format("inputs[{}]: '{}' is a parameter, and only data has a layout",
                                     i, declared.name));
      }
    } else if (!declared.optional) {
      throw InputError(fmt::format("inputs[{}]: {} needs '{}'", i, spec.name, declared.name));
    }
  }
}

void check_outputs(const OpSpec& spec, const Case& call, const Signature& signature) {
  if (std::ssize(signature.outputs) != call.outputs) {
    throw InputError(
        fmt::format("outputs: this call has {}, not {}", signature.outputs.size(), call.outputs));
  }
  for (const TensorType& output : signature.outputs) {
    if (!within_limits(output.dtype, output.shape)) {
      throw InputError(fmt::format(
          "the output {} is past the limits of rank {} and, on this machine, {} elements",
          to_text(output), max_rank, elements_that_fit(output.dtype)));
    }
  }
  if (call.in_place && !(spec.in_place && call.inputs[0]->layout.strides.empty() &&
                         call.inputs[0]->tensor.type() == signature.outputs[0])) {
    throw InputError("in_place: the output cannot take the place of the first input");
  }
}

}  // namespace

const OpSpec& normalize(const Catalog& catalog, Case& call) {
  const OpSpec& spec = catalog.named(call.op);
  call.op = spec.name;
  normalize_inputs(spec, call);
  normalize_attributes(spec, call.attributes);
  const Tensor* data = first_data_input(spec, call);
  if (data != nullptr && std::ranges::count(spec.dtypes, data->dtype()) == 0) {
    throw InputError(fmt::format("inputs: {} does not take {}", spec.name, name(data->dtype())));
  }
  Assessment assessment;
  blaming_spec(spec, [&] { assessment = assess(spec, call); });
  if (assessment.broken == nullptr) {
    // A case need not count the outputs that are not optional.
    if (call.outputs == 1) call.outputs = static_cast<int>(assessment.signature.outputs.size());
    check_outputs(spec, call, assessment.signature);
  } else if (!assessment.broken->breaker) {
    throw InputError(fmt::format("it breaks rule {} of {}: {}", assessment.broken->id, spec.name,
                                 assessment.broken->text));
  }
  return spec;
}

}  // namespace opconform::spec
