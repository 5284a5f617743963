#pragma once

#include "framework/spec/op_spec.hpp"

namespace opconform::spec {

/// Thrown by `Call::require`.
struct BrokenRule {
  const Rule& rule;
};

/// A case as its spec reads it: with defaults filled in.
class Call {
 public:
  Call(const OpSpec& spec, const Case& call, const Allowances& allowances = {})
      : spec_(spec), case_(call), allowances_(allowances) {}

  const OpSpec& spec() const { return spec_; }
  const Case& as_case() const { return case_; }
  const Allowances& allowances() const { return allowances_; }

  /// Null if it is omitted.
  const Tensor* optional_input(size_t index) const {
    return index < case_.inputs.size() && case_.inputs[index] ? &case_.inputs[index]->tensor
                                                              : nullptr;
  }
  const Tensor& input(size_t index) const { return case_.inputs.at(index).value().tensor; }

  /// Omitted ones before the last given count.
  size_t input_count() const { return case_.inputs.size(); }
  /// How many outputs the call asks for.
  int output_count() const { return case_.outputs; }

  bool has(std::string_view attribute) const {
    return find_value(case_.attributes, attribute) != nullptr;
  }
  /// The case's value, else the default.
  const Value& attribute(std::string_view name) const;
  int64_t integer(std::string_view name) const { return std::get<int64_t>(attribute(name)); }
  double real(std::string_view name) const { return std::get<double>(attribute(name)); }
  const std::string& text(std::string_view name) const {
    return std::get<std::string>(attribute(name));
  }
  DType dtype(std::string_view name) const { return dtype_named(text(name)); }
  const std::vector<int64_t>& integers(std::string_view name) const {
    return std::get<std::vector<int64_t>>(attribute(name));
  }

  const std::vector<double>& reals(std::string_view name) const {
    return std::get<std::vector<double>>(attribute(name));
  }

  /// States that the spec's rule `id` holds; otherwise the call is invalid.
  void require(bool holds, std::string_view id) const {
    if (!holds) throw_broken(id);
  }

 private:
  [[noreturn]] void throw_broken(std::string_view id) const;

  const OpSpec& spec_;
  const Case& case_;
  Allowances allowances_;
};

/// A case, and what its spec makes of it.
struct Assessment {
  Signature signature;           ///< Empty for an invalid call.
  const Rule* broken = nullptr;  ///< The first rule that it breaks.

  bool needs_validation() const {
    return broken != nullptr || signature.standing == Standing::trapping;
  }
};

Assessment assess(const OpSpec& spec, const Case& call);

/// The first that does not merely select; null if there is none.
const Tensor* first_data_input(const OpSpec& spec, const Case& call);

/// Of the first data input, else of the first output.
DType cell_dtype(const OpSpec& spec, const Case& call, const Assessment& assessment);

/// The shapes of the data inputs; of the outputs if there are none.
std::vector<const Shape*> data_shapes(const Case& call, const Assessment& assessment);

/// "pad(data = float32[3] [0, 1, 2], pads = [4, 0], mode = wrap)".
std::string describe_call(const OpSpec& spec, const Case& call);

}  // namespace opconform::spec
