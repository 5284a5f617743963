#include "framework/spec/self_check.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "framework/spec/call.hpp"

namespace opconform::spec {
namespace {

template <class... Arguments>
[[noreturn]] void fault(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  throw SpecError(fmt::format(text, std::forward<Arguments>(arguments)...));
}

void check_inputs(const OpSpec& spec, const Case& call) {
  if (call.inputs.size() > spec.inputs.size() && !spec.is_variadic())
    fault("its generator draws {} inputs, and it declares {}", call.inputs.size(),
          spec.inputs.size());
  for (size_t slot = 0; slot < std::max(spec.inputs.size(), call.inputs.size()); ++slot) {
    const InputSpec& declared = spec.input_at(slot);
    if (slot >= call.inputs.size() || !call.inputs[slot]) {
      if (!declared.optional) fault("its generator leaves out the input '{}'", declared.name);
    } else if (call.inputs[slot]->role != declared.role) {
      fault("its generator draws '{}' as {}, which it is not declared to be", declared.name,
            declared.role == Role::data ? "a parameter" : "data");
    }
  }
}

void check_attribute(const OpSpec& spec, const NamedValue& set) {
  const auto declared = std::ranges::find(spec.attributes, set.name, &AttributeSpec::name);
  if (declared == spec.attributes.end())
    fault("its generator sets the attribute '{}', which it does not declare", set.name);
  if (set.value.index() != declared->by_default.index())
    fault("its generator gives the attribute '{}' another type than it declares", set.name);
  const auto* text = std::get_if<std::string>(&set.value);
  if (text != nullptr && !declared->choices.empty() &&
      std::ranges::count(declared->choices, *text) == 0)
    fault("its generator sets '{}' to '{}', which is none of its choices", set.name, *text);
}

}  // namespace

void check_drawn_call(const OpSpec& spec, const Case& call, DType dtype) {
  check_inputs(spec, call);
  if (const Tensor* data = first_data_input(spec, call); data != nullptr && data->dtype() != dtype)
    fault("its generator draws {} when asked for {}", name(data->dtype()), name(dtype));
  for (const NamedValue& set : call.attributes) check_attribute(spec, set);
  for (const AttributeSpec& declared : spec.attributes) {
    if (declared.presence == AttributeSpec::Presence::required &&
        find_value(call.attributes, declared.name) == nullptr)
      fault("its generator leaves out the attribute '{}'", declared.name);
  }
}

void check_signature(const Case& call, const Signature& signature) {
  if (std::ssize(signature.outputs) != call.outputs) {
    fault("its signature has {} outputs, and its generator asks for {}", signature.outputs.size(),
          call.outputs);
  }
  for (const TensorType& output : signature.outputs) {
    if (std::ranges::any_of(output.shape, [](int64_t extent) { return extent < 0; }))
      fault("its signature has the impossible output {}", to_text(output));
  }
}

}  // namespace opconform::spec
