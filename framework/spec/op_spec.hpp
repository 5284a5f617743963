// What an op spec is. It names no C++ element type and no backend.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "framework/core/failure.hpp"
#include "generators/draw.hpp"
#include "oracles/output.hpp"

namespace opconform::spec {

class Call;
using generators::Draw;
using oracles::Output;

struct InputSpec {
  std::string name;
  Role role = Role::data;
  bool optional = false;
  bool variadic = false;  ///< The last input only: it stands for one or more.
  bool selects = false;   ///< Its dtype is not the cell's: a condition, say, that comes first.

  static InputSpec many(std::string name) { return {.name = std::move(name), .variadic = true}; }
  static InputSpec selector(std::string name) { return {.name = std::move(name), .selects = true}; }
};

struct AttributeSpec {
  std::string name;
  Value by_default;                  ///< For one that has no default, any value of its type.
  std::vector<std::string> choices;  ///< For text; empty if it holds a dtype.

  enum class Presence : uint8_t { has_default, optional, required };
  Presence presence = Presence::has_default;
  bool is_flag = false;
  bool is_free_text = false;  ///< Neither one of some choices nor a dtype.

  bool holds_dtype() const {
    return std::holds_alternative<std::string>(by_default) && choices.empty() && !is_free_text;
  }

  /// An integer that is 0 or 1.
  static AttributeSpec flag(std::string name, bool by_default) {
    return {.name = std::move(name), .by_default = int64_t{by_default}, .is_flag = true};
  }
};

/// A numbered rule of validity.
struct Rule {
  std::string id;
  std::string text;
  /// Edits a valid `draw.call()` to break this rule and no other; false if it cannot. Give one only
  /// where the standard makes the call an error, not where it leaves the behaviour undefined.
  std::function<bool(Draw&)> breaker;
};

/// A number, computed from a valid call, that `--where` and known findings can name.
struct DerivedFeature {
  std::string name;
  std::string meaning;
  std::function<Number(const Call&)> value;
};

enum class Standing : uint8_t {
  valid,
  unsettled,  ///< The standard does not say whether it is valid: it may be refused.
  trapping,   ///< It may be refused, and goes only to a backend that validates.
};

/// What a call returns.
struct Signature {
  std::vector<TensorType> outputs;
  Standing standing = Standing::valid;
  /// Other shapes that the standard allows for the first output.
  std::vector<Shape> alternatives;
};

/// One byte of flags for each element of a tensor.
using Marks = std::vector<uint8_t>;

/// A random op's results, and the means to get more.
struct Sample {
  const Call& call;
  const std::vector<Tensor>& outputs;
  /// Runs another valid call of this op. If the kernel fails on it, this throws past the spec.
  std::function<std::vector<Tensor>(const Case&)> run;
  std::optional<Histogram> histogram;  ///< To be set for the report.
};

struct OpSpec {
  std::string name;
  std::string onnx_name;  ///< Empty if ONNX lacks it.
  std::string summary;
  std::string standard;  ///< The text that defines it.
  std::string verdict;   ///< What passes, in words.
  DTypes dtypes;         ///< Of the first data input, else of the output.
  std::vector<InputSpec> inputs;
  std::vector<AttributeSpec> attributes;
  std::vector<Rule> rules;
  std::vector<DerivedFeature> features;

  /// Draws a valid call.
  std::function<void(Draw&)> draw;
  /// Brings data into the range that the op needs (indices, say), after a draw and whenever the
  /// shrinker has moved data to another shape. It must leave good values as they are, and either
  /// keep equal ones equal or clear the input's layout.
  std::function<void(Case&)> repair;
  /// The one statement of validity: it also checks case files and shrink candidates.
  std::function<Signature(const Call&)> signature;
  /// Says what is acceptable for every element. Unset if any contents are.
  std::function<void(const Call&, std::span<Output>)> reference;

  /// For each element of the first output, the OR of the marks of the input elements that feed it.
  /// If unset, every element is taken to feed all.
  std::function<Marks(const Call&, const std::vector<Marks>& inputs)> propagate;
  /// For a random op: tests the results that `reference` has accepted one by one.
  std::function<std::optional<Failure>(Sample&)> statistics;
  /// For a random op: right results for a call, from which `audit` makes faulty ones.
  std::function<std::vector<Tensor>(const Call&)> simulate;
  /// Whether the same call must give the same bits. If unset, it must.
  std::function<bool(const Call&)> repeatable;

  bool in_place = false;  ///< The first output may overwrite the first input.
  /// For a unary op: how many sweeps over all inputs it takes to meet each of its settings.
  int sweeps = 0;
  /// Faults of `audit` that this op accepts on purpose, each with the reason.
  std::vector<std::pair<std::string, std::string>> tolerates;

  /// What the input at this place in a call is; the place must be one that the op has.
  const InputSpec& input_at(size_t slot) const { return inputs[std::min(slot, inputs.size() - 1)]; }
  bool is_variadic() const { return !inputs.empty() && inputs.back().variadic; }
};

}  // namespace opconform::spec
