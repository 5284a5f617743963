#include "framework/spec/call.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"

namespace opconform::spec {
namespace {

std::string describe_input(const Input& input, DType usual) {
  const Tensor& tensor = input.tensor;
  const bool obvious = input.role == Role::parameter && tensor.rank() <= 1 &&
                       (tensor.dtype() == usual || tensor.dtype() == DType::int64);
  std::string text = obvious ? "" : to_text(tensor.type()) + " ";
  text += tensor.rank() == 0 ? element_text(tensor, 0) : values_text(tensor);
  if (!input.layout.strides.empty()) text += " with strides " + to_text(input.layout.strides);
  if (input.layout.misaligned) text += " misaligned";
  return text;
}

}  // namespace

const Value& Call::attribute(std::string_view name) const {
  if (const Value* value = find_value(case_.attributes, name)) return *value;
  const auto declared = std::ranges::find(spec_.attributes, name, &AttributeSpec::name);
  if (declared == spec_.attributes.end()) {
    throw SpecError(fmt::format("it reads the attribute '{}', which it does not declare", name));
  }
  return declared->by_default;
}

void Call::throw_broken(std::string_view id) const {
  const auto rule = std::ranges::find(spec_.rules, id, &Rule::id);
  if (rule == spec_.rules.end()) {
    throw SpecError(fmt::format("it requires the rule '{}', which it does not declare", id));
  }
  throw BrokenRule{*rule};
}

Assessment assess(const OpSpec& spec, const Case& call) {
  try {
    return {spec.signature(Call(spec, call))};
  } catch (const BrokenRule& broken) {
    return {.broken = &broken.rule};
  }
}

const Tensor* first_data_input(const OpSpec& spec, const Case& call) {
  for (size_t slot = 0; slot < call.inputs.size(); ++slot) {
    const auto& input = call.inputs[slot];
    if (input && input->role == Role::data && !spec.input_at(slot).selects) return &input->tensor;
  }
  return nullptr;
}

DType cell_dtype(const OpSpec& spec, const Case& call, const Assessment& assessment) {
  if (const Tensor* data = first_data_input(spec, call)) return data->dtype();
  if (assessment.broken == nullptr) return assessment.signature.outputs.at(0).dtype;
  // An invalid call has no output, so go by what it asks for.
  if (find_value(call.attributes, "dtype") != nullptr) return Call(spec, call).dtype("dtype");
  for (const auto& input : call.inputs) {
    if (input && std::ranges::count(spec.dtypes, input->tensor.dtype()) > 0)
      return input->tensor.dtype();
  }
  return spec.dtypes.front();
}

std::vector<const Shape*> data_shapes(const Case& call, const Assessment& assessment) {
  std::vector<const Shape*> shapes;
  for (const auto& input : call.inputs) {
    if (input && input->role == Role::data) shapes.push_back(&input->tensor.shape());
  }
  if (!shapes.empty()) return shapes;
  for (const TensorType& output : assessment.signature.outputs) shapes.push_back(&output.shape);
  return shapes;
}

std::string describe_call(const OpSpec& spec, const Case& call) {
  const Tensor* data = first_data_input(spec, call);
  const DType usual = data == nullptr ? DType::int64 : data->dtype();
  std::vector<std::string> parts;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (!call.inputs[i]) continue;
    const InputSpec& declared = spec.input_at(i);
    parts.push_back((declared.variadic ? "" : declared.name + " = ") +
                    describe_input(*call.inputs[i], usual));
  }
  for (const NamedValue& entry : call.attributes)
    parts.push_back(entry.name + " = " + to_text(entry.value));
  std::string text = fmt::format("{}({})", spec.name, fmt::join(parts, ", "));
  if (call.outputs != 1) text += fmt::format(", {} outputs", call.outputs);
  if (call.in_place) text += ", in place";
  for (const NamedValue& entry : call.variant)
    text += ", " + entry.name + " = " + to_text(entry.value);
  return text;
}

}  // namespace opconform::spec
