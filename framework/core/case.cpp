#include "framework/core/case.hpp"

#include <algorithm>

#include "framework/core/hash.hpp"
#include "framework/core/text.hpp"

namespace opconform {
namespace {

template <class Pointer>
std::vector<Pointer> data_among(auto& inputs) {
  std::vector<Pointer> found;
  for (auto& input : inputs) {
    if (input && input->role == Role::data) found.push_back(&*input);
  }
  return found;
}

}  // namespace

const Value* find_value(const NamedValues& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &NamedValue::name);
  return found == values.end() ? nullptr : &found->value;
}

void set_value(NamedValues& values, std::string_view name, Value value) {
  const auto found = std::ranges::find(values, name, &NamedValue::name);
  if (found == values.end()) {
    values.push_back({std::string(name), std::move(value)});
  } else {
    found->value = std::move(value);
  }
}

std::vector<Input*> Case::data_inputs() { return data_among<Input*>(inputs); }
std::vector<const Input*> Case::data_inputs() const { return data_among<const Input*>(inputs); }

uint64_t fingerprint(const Case& call) {
  Hash hash;
  hash.add(call.op).add(call.outputs).add(call.in_place).add(call.guard_start);
  for (const auto& input : call.inputs) {
    hash.add(input ? name(input->tensor.dtype()) : "omitted");
    if (!input) continue;
    hash.add(std::as_bytes(std::span(input->tensor.shape()))).add(input->tensor.bytes());
    hash.add(std::as_bytes(std::span(input->layout.strides))).add(input->layout.misaligned);
  }
  for (const NamedValues* values : {&call.attributes, &call.variant}) {
    for (const NamedValue& entry : *values) hash.add(entry.name).add(to_text(entry.value));
  }
  return hash.value();
}

}  // namespace opconform
