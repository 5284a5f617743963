#include "framework/engine/outline.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/text.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// The values of an attribute, if it has few enough to try them all.
std::vector<Value> settings_of(const spec::AttributeSpec& attribute) {
  if (!attribute.choices.empty()) return {attribute.choices.begin(), attribute.choices.end()};
  std::vector<Value> values;
  if (attribute.holds_dtype() && attribute.name != "dtype") {
    for (const DType dtype : dtypes::all()) values.emplace_back(std::string(name(dtype)));
  } else if (attribute.is_flag) {
    values = {int64_t{0}, int64_t{1}};
  }
  return values;
}

class Outliner {
 public:
  Outliner(Finding& finding, const Cell& cell, const Probe& probe)
      : finding_(finding),
        cell_(cell),
        call_(finding.smallest),
        assessment_(assess(cell.spec, call_)),
        probe_(probe) {}

  void settings() {
    for (const spec::AttributeSpec& attribute : cell_.spec.attributes) {
      const spec::Call view(cell_.spec, call_);
      const Value& current = view.attribute(attribute.name);
      if (const auto values = settings_of(attribute); !values.empty()) {
        vary(attribute.name, &Case::attributes, current, values, !attribute.choices.empty());
      } else if (view.has(attribute.name) && attribute.name != "dtype" &&
                 attribute.presence != spec::AttributeSpec::Presence::required &&
                 !kept_for_replay(attribute.name)) {
        require(attribute.name, "given");
      }
    }
    for (const generators::Variant& variant : cell_.support->domain.variants) {
      if (variant.name == spec::control_variant) continue;
      std::vector<Value> values;
      values.reserve(variant.values.size());
      for (const std::string& text : variant.values) values.push_back(spec::variant_value(text));
      vary(variant.name, &Case::variant, *find_value(call_.variant, variant.name), values);
    }
    if (assessment_.broken != nullptr) require("broken_rule", assessment_.broken->id);
    if (call_.in_place) require("in_place", "1");
  }

  void parameters() {
    for (size_t i = 0; i < call_.inputs.size(); ++i) {
      const spec::InputSpec& declared = cell_.spec.input_at(i);
      if (!call_.inputs[i] || declared.role != Role::parameter) continue;
      // An input named `shape` or `values` is hidden by the feature that every op has.
      if (std::ranges::count(feature_names(cell_.spec), declared.name) > 1) continue;
      const Tensor& tensor = call_.inputs[i]->tensor;
      const bool is_list = tensor.rank() > 0 && is_integral(tensor.dtype());
      if (is_list && std::ranges::any_of(tensor.integers(), [](int64_t x) { return x < 0; })) {
        require(declared.name, "..-1");
      } else if (declared.optional) {
        require(declared.name, "given");
      }
    }
  }

  void sizes() {
    int64_t elements = 0;
    size_t rank = 0;
    bool empty = false;
    for (const Shape* shape : data_shapes(call_, assessment_)) {
      elements = std::max(elements, element_count(*shape));
      rank = std::max(rank, shape->size());
      empty = empty || element_count(*shape) == 0;
    }
    if (rank > 1) require("rank", fmt::format("{}..", rank));
    if (empty) require("extent", "0");
    if (elements > 1 && !empty) require("elements", fmt::format("{}..", elements));
  }

  void layouts() {
    const auto data = call_.data_inputs();
    if (std::ranges::any_of(data,
                            [](const Input* input) { return !input->layout.strides.empty(); })) {
      require("layout", fmt::to_string(fmt::join(std::span(layout_names).subspan(2), ",")));
    } else if (std::ranges::any_of(data,
                                   [](const Input* input) { return input->layout.misaligned; })) {
      require("layout", "misaligned");
    }
  }

  void values(bool needed) {
    if (call_.data_inputs().empty()) return;
    if (!needed) return finding_.indifferent.push_back("values");
    std::set<std::string_view> classes;
    for (const Input* input : call_.data_inputs()) {
      for (int64_t lane = 0; lane < input->tensor.lanes(); ++lane) {
        const double value = input->tensor.real(lane);
        if (value != 1) classes.insert(value_class(value, input->tensor.dtype()));
      }
    }
    // Zeros and ones are what the shrinker leaves where values do not matter.
    for (const char* ordinary : {"zero", "normal"}) {
      if (classes.size() > 1) classes.erase(ordinary);
    }
    if (classes.empty()) classes.insert("normal");
    require("values", fmt::to_string(fmt::join(classes, ",")));
    if (!classes.contains("normal")) return;
    // Ordinary floats and ordinary integers seldom go wrong for one reason.
    std::vector<std::string_view> alike;
    for (const DType dtype : cell_.spec.dtypes) {
      if (info(dtype).category == info(cell_.dtype).category) alike.push_back(name(dtype));
    }
    if (alike.size() < cell_.spec.dtypes.size())
      require("dtype", fmt::to_string(fmt::join(alike, ",")));
  }

 private:
  /// The shrinker keeps a seed so that the case replays, whether or not the fault needs one.
  bool kept_for_replay(const std::string& attribute) const {
    const spec::OpSpec& spec = cell_.spec;
    if (!spec.repeatable || finding_.failure.kind == Kind::nondeterministic) return false;
    Case without = call_;
    std::erase_if(without.attributes,
                  [&](const NamedValue& each) { return each.name == attribute; });
    return spec.repeatable(spec::Call(spec, call_)) && !spec.repeatable(spec::Call(spec, without));
  }

  void require(std::string_view feature, std::string_view values) {
    finding_.region.push_back(Condition::parse(feature, values));
  }

  void vary(const std::string& feature, NamedValues Case::* list, const Value& current,
            const std::vector<Value>& values, bool separate_paths = false) {
    std::vector<std::string> failing;
    bool some_passed = false;
    for (const Value& value : values) {
      Case variation = call_;
      set_value(variation.*list, feature, value);
      const std::optional<bool> fails = value == current ? true : probe_(variation);
      if (fails == true) failing.push_back(to_text(value));
      if (fails == false) some_passed = true;
    }
    if (some_passed) {
      // Each mode has code of its own, so two that fail while a third passes are likely two faults.
      if (separate_paths) failing = {to_text(current)};
      require(feature, fmt::to_string(fmt::join(failing, ",")));
    } else if (failing.size() > 1) {
      finding_.indifferent.push_back(feature);
    }
  }

  Finding& finding_;
  const Cell& cell_;
  const Case& call_;
  spec::Assessment assessment_;
  const Probe& probe_;
};

}  // namespace

void outline(Finding& finding, const Cell& cell, bool needs_its_values, const Probe& probe) {
  Outliner outliner(finding, cell, probe);
  outliner.settings();
  outliner.parameters();
  outliner.sizes();
  outliner.layouts();
  outliner.values(needs_its_values);
}

}  // namespace opconform::engine
