#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "framework/core/layout.hpp"
#include "framework/core/tensor.hpp"

namespace opconform {

/// The alternatives are in the order of the ABI's attribute kinds.
using Value = std::variant<int64_t, double, std::string, std::vector<int64_t>, std::vector<double>>;

struct NamedValue {
  std::string name;
  Value value;

  bool operator==(const NamedValue&) const = default;
};
using NamedValues = std::vector<NamedValue>;

/// Null if there is none of that name.
const Value* find_value(const NamedValues& values, std::string_view name);
/// Adds the value, or replaces the one of that name.
void set_value(NamedValues& values, std::string_view name, Value value);

enum class Role : uint8_t {
  data,       ///< Filled in bulk, laid out in many ways, and cropped when shrinking.
  parameter,  ///< A few numbers that steer the op, each one a recorded choice.
};

struct Input {
  Tensor tensor;
  Role role = Role::data;
  Layout layout;

  bool operator==(const Input&) const = default;
};

/// One concrete call: all that is needed to run it again.
struct Case {
  std::string op;
  std::vector<std::optional<Input>> inputs;  ///< Nothing for an omitted one.
  NamedValues attributes;
  NamedValues variant;
  int outputs = 1;
  bool in_place = false;
  bool guard_start = false;  ///< Buffers touch a guard page at their start, not their end.
  std::string note;
  std::vector<Tensor> expected;  ///< Held to be right; the oracle must accept them.

  bool operator==(const Case&) const = default;

  std::vector<Input*> data_inputs();
  std::vector<const Input*> data_inputs() const;
};

/// Equal for cases that make the same call, on every machine.
uint64_t fingerprint(const Case& call);

}  // namespace opconform
