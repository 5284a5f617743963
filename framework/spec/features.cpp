#include "framework/spec/features.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "framework/core/ties.hpp"

namespace opconform::spec {
namespace {

constexpr std::array<std::string_view, 10> common_features{
    "dtype",  "rank",   "extent",   "shape",       "elements",
    "values", "layout", "in_place", "broken_rule", "outputs"};

/// Applies a quantifier to the values of one feature, as they are offered.
class Tally {
 public:
  Tally(const Condition& condition, Quantifier quantifier)
      : condition_(condition),
        name_(FeatureName::parse(condition.feature)),
        quantifier_(quantifier) {}

  std::string_view feature() const { return name_.base; }
  bool result() const { return quantifier_ == Quantifier::every ? !missed_ : met_; }
  const std::optional<Range>& extremes() const { return extremes_; }
  void count(bool admitted) { (admitted ? met_ : missed_) = true; }

  void operator()(Number number) { count(condition_.admits(noted(number))); }
  void operator()(int64_t number) { (*this)(static_cast<Number>(number)); }
  void operator()(double number) { count(condition_.admits_value(noted(number), DType::float64)); }
  void operator()(const std::string& word) { count(condition_.admits_text(word)); }
  template <class T>
  void operator()(const std::vector<T>& list) {
    if (list.empty()) count(condition_.admits("empty"));
    for (const T item : list) (*this)(item);
  }
  void operator()(const Tensor& tensor) {
    if (tensor.size() == 0 && feature() != "values") count(condition_.admits("empty"));
    for (int64_t lane = 0; lane < tensor.lanes() && !settled(); ++lane)
      count(condition_.admits_value(noted(tensor.number(lane)), tensor.dtype()));
  }

 private:
  bool settled() const { return quantifier_ == Quantifier::every ? missed_ : met_; }

  /// Notes a number if there is no condition, and gives what the condition is to see of it.
  Number noted(Number number) {
    if (condition_.text.empty() && !std::isnan(number)) {
      const Range so_far = extremes_.value_or(Range{number, number});
      extremes_ = {std::min(so_far.low, number), std::max(so_far.high, number)};
    }
    if (name_.modulus == 0) return number;
    const Number remainder = std::fmod(number, static_cast<Number>(name_.modulus));
    return remainder < 0 ? remainder + name_.modulus : std::abs(remainder);
  }

  const Condition& condition_;
  FeatureName name_;
  Quantifier quantifier_;
  bool met_ = false;
  bool missed_ = false;
  std::optional<Range> extremes_;
};

bool shape_holds(const Condition& condition, Tally& tally,
                 const std::vector<const Shape*>& shapes) {
  if (tally.feature() == "shape") {
    return !shapes.empty() &&
           std::ranges::any_of(split(condition.text, ','), [&](const auto& text) {
             return generators::parse_shape(text) == *shapes[0];
           });
  }
  for (const Shape* shape : shapes) {
    if (tally.feature() == "rank") tally(std::ssize(*shape));
    if (tally.feature() == "elements") tally(element_count(*shape));
    if (tally.feature() == "extent") std::ranges::for_each(*shape, std::ref(tally));
  }
  return tally.result();
}

bool layout_holds(const Condition& condition, Tally& tally, const Case& call) {
  const auto data = call.data_inputs();
  for (const Input* input : data) {
    const auto kind = static_cast<size_t>(kind_of(input->layout, input->tensor.shape()));
    tally.count(condition.admits(layout_names[kind]));
  }
  return data.empty() ? condition.admits("contiguous") : tally.result();
}

/// Inputs and attributes; nothing if the op has no such feature.
std::optional<bool> parameter_holds(const Condition& condition, Tally& tally, const Call& call) {
  const OpSpec& spec = call.spec();
  const std::string_view feature = tally.feature();
  if (const auto input = std::ranges::find(spec.inputs, feature, &InputSpec::name);
      input != spec.inputs.end()) {
    auto slot = static_cast<size_t>(input - spec.inputs.begin());
    const Tensor* tensor = call.optional_input(slot);
    if (condition.admits(tensor == nullptr ? "omitted" : "given")) return true;
    if (tensor == nullptr) return false;
    tally(*tensor);
    while (input->variadic && ++slot < call.input_count()) tally(call.input(slot));
    return tally.result();
  }
  const auto attribute = std::ranges::find(spec.attributes, feature, &AttributeSpec::name);
  if (attribute == spec.attributes.end()) return std::nullopt;
  if (condition.admits(call.has(feature) ? "given" : "omitted")) return true;
  if (!call.has(feature) && attribute->presence != AttributeSpec::Presence::has_default)
    return false;
  std::visit(tally, call.attribute(feature));
  return tally.result();
}

/// An op's own derived features, and those that are derived alike for every op.
std::optional<Number> derived_value(std::string_view feature, const Call& call,
                                    const Assessment& assessment) {
  if (assessment.broken != nullptr) return std::nullopt;
  const auto own = std::ranges::find(call.spec().features, feature, &DerivedFeature::name);
  if (own != call.spec().features.end()) return own->value(call);
  if (feature == "output_elements") return element_count(assessment.signature.outputs.at(0).shape);
  if (feature != "last_extent") return std::nullopt;
  const Shape& first = *data_shapes(call.as_case(), assessment).at(0);
  return first.empty() ? 1 : first.back();
}

/// Offers the tally every value that its feature has in a case, and says whether the condition
/// holds.
bool offer(const Condition& condition, Tally& tally, const Call& call,
           const Assessment& assessment) {
  const std::string_view feature = tally.feature();
  const Case& concrete = call.as_case();
  if (feature == "rank" || feature == "extent" || feature == "shape" || feature == "elements") {
    return shape_holds(condition, tally, data_shapes(concrete, assessment));
  }
  if (feature == "dtype")
    return condition.admits(name(cell_dtype(call.spec(), concrete, assessment)));
  if (feature == "layout") return layout_holds(condition, tally, concrete);
  if (feature == "broken_rule")
    return condition.admits(assessment.broken ? assessment.broken->id : "none");
  if (feature == "in_place" || feature == "outputs") {
    tally(int64_t{feature == "outputs" ? concrete.outputs : static_cast<int>(concrete.in_place)});
  } else if (feature == "values") {
    for (const Input* input : concrete.data_inputs()) tally(input->tensor);
  } else if (const auto result = parameter_holds(condition, tally, call)) {
    return *result;
  } else if (const Value* variant = find_value(concrete.variant, feature)) {
    std::visit(tally, *variant);
  } else if (const auto derived = derived_value(feature, call, assessment)) {
    tally(*derived);
  } else {
    return false;
  }
  return tally.result();
}

constexpr uint8_t admitted_mark = 1;
constexpr uint8_t normal_mark = 2;
constexpr uint8_t non_finite_mark = 4;

Marks mark(const Tensor& tensor, const Condition& values) {
  Marks marks(static_cast<size_t>(tensor.size()));
  const int64_t parts = is_complex(tensor.dtype()) ? 2 : 1;
  for (int64_t lane = 0; lane < tensor.lanes(); ++lane) {
    const Number value = tensor.number(lane);
    uint8_t& flags = marks[static_cast<size_t>(lane / parts)];
    if (!std::isfinite(value)) flags |= non_finite_mark;
    if (!values.admits_value(value, tensor.dtype())) continue;
    const bool only_by_class =
        value_class(value, tensor.dtype()) == "normal" && !values.admits(value);
    flags |= only_by_class ? normal_mark : admitted_mark;
  }
  return marks;
}

}  // namespace

std::vector<std::string> feature_names(const OpSpec& spec) {
  std::vector<std::string> names(common_features.begin(), common_features.end());
  for (const InputSpec& input : spec.inputs) names.push_back(input.name);
  for (const AttributeSpec& attribute : spec.attributes) {
    if (std::ranges::count(names, attribute.name) == 0) names.push_back(attribute.name);
  }
  for (const DerivedFeature& feature : spec.features) names.push_back(feature.name);
  for (const char* common : {"last_extent", "output_elements"}) {
    if (std::ranges::count(names, common) == 0) names.emplace_back(common);
  }
  return names;
}

bool is_common_feature(std::string_view name) {
  return std::ranges::count(common_features, name) > 0;
}

std::string base_feature(const Condition& condition) {
  return std::string(FeatureName::parse(condition.feature).base);
}

void check_words(const OpSpec& spec, const Condition& condition) {
  const std::string feature = base_feature(condition);
  if (feature != condition.feature) {
    const bool has_no_remainder = feature == "dtype" || feature == "shape" || feature == "layout" ||
                                  feature == "values" || feature == "broken_rule";
    if (has_no_remainder) throw InputError(fmt::format("{} has no remainder", feature));
    if (condition.words.empty()) return;
    throw InputError(fmt::format("{} takes numbers and ranges, not '{}'", condition.feature,
                                 condition.words[0]));
  }
  if (feature == "shape") {
    for (const std::string& text : split(condition.text, ',')) generators::parse_shape(text);
    return;
  }
  std::vector<std::string> known;
  const auto attribute = std::ranges::find(spec.attributes, feature, &AttributeSpec::name);
  const bool is_attribute = attribute != spec.attributes.end();
  const bool is_text = is_attribute && std::holds_alternative<std::string>(attribute->by_default);
  if (is_text && attribute->is_free_text) return;
  const bool is_input = std::ranges::count(spec.inputs, feature, &InputSpec::name) > 0;
  if (is_attribute || is_input) known = {"given", "omitted"};
  if (feature == "layout") {
    known.assign(layout_names.begin(), layout_names.end());
  } else if (feature == "broken_rule") {
    known = {"none"};
    for (const Rule& rule : spec.rules) known.push_back(rule.id);
  } else if (feature == "dtype" || (is_text && attribute->choices.empty())) {
    for (const DType dtype : dtypes::all()) known.emplace_back(name(dtype));
  } else if (is_text) {
    known.insert(known.end(), attribute->choices.begin(), attribute->choices.end());
  } else if (feature == "values" || is_attribute || is_input) {
    known.insert(known.end(), value_classes.begin(), value_classes.end());
    known.emplace_back(feature == "values" ? tie_word : "empty");
    if (is_input) known.emplace_back(tie_word);
  }
  for (const std::string& word : condition.words) {
    if (known.empty())
      throw InputError(fmt::format("{} takes numbers and ranges, not '{}'", feature, word));
    if (std::ranges::none_of(known,
                             [&](const std::string& each) { return same_name(each, word); })) {
      reject_name("value of " + feature, word, known);
    }
  }
}

bool holds(const Condition& condition, Quantifier quantifier, const Call& call,
           const Assessment& assessment) {
  Tally tally(condition, quantifier);
  return offer(condition, tally, call, assessment);
}

std::optional<Range> extremes(const std::string& feature, const Call& call,
                              const Assessment& assessment) {
  const Condition never_met{feature};
  Tally tally(never_met, Quantifier::some);
  offer(never_met, tally, call, assessment);
  return tally.extremes();
}

std::vector<bool> fed_by(const Condition& values, const Call& call) {
  std::vector<Marks> inputs;
  for (const auto& input : call.as_case().inputs) {
    inputs.push_back(input && input->role == Role::data ? mark(input->tensor, values) : Marks());
  }
  Marks outputs{0};
  if (call.spec().propagate) {
    outputs = call.spec().propagate(call, inputs);
  } else {
    for (const Marks& marks : inputs) {
      for (const uint8_t flags : marks) outputs[0] |= flags;
    }
  }
  // An infinity or NaN decides a result, whatever ordinary values stand beside it.
  std::vector<bool> fed(outputs.size());
  for (size_t i = 0; i < fed.size(); ++i)
    fed[i] = (outputs[i] & admitted_mark) != 0 || outputs[i] == normal_mark;
  return fed;
}

}  // namespace opconform::spec
