#include "framework/engine/reach.hpp"

#include "framework/core/text.hpp"
#include "framework/engine/value_census.hpp"
#include "framework/spec/case_source.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

using Words = std::vector<std::string>;

constexpr size_t most_classes = 64;
constexpr uint64_t every_class = ~uint64_t{0};

uint64_t bit(auto place) {
  return static_cast<size_t>(place) < most_classes ? uint64_t{1} << place : 0;
}

uint64_t bit_of(const Words& classes, std::string_view word) {
  const auto found = std::ranges::find(classes, word);
  return found == classes.end() ? 0 : bit(found - classes.begin());
}

const Words size_classes{"0", "1", "2..256", "257..65536", "65537.."};
uint64_t size_class(int64_t size) {
  return bit(size <= 1 ? size : size <= 256 ? 2 : size <= 65536 ? 3 : 4);
}

/// Those of numbers are for whole ones; a real parameter is only `given`.
const Words parameter_classes{"omitted", "given", "empty", "..-1", "0", "1", "2.."};
constexpr uint64_t omitted = 1;
constexpr uint64_t given = 2;
constexpr uint64_t empty = 4;
uint64_t number_class(Int128 number) {
  return bit(number < 0 ? 3 : number < 2 ? 4 + static_cast<int>(number) : 6);
}

Words classes_of(const spec::AttributeSpec& attribute) {
  if (attribute.choices.empty() && !attribute.holds_dtype()) return parameter_classes;
  Words classes{"omitted"};
  classes.insert(classes.end(), attribute.choices.begin(), attribute.choices.end());
  if (attribute.holds_dtype()) {
    for (const DType dtype : dtypes::all()) classes.emplace_back(name(dtype));
  }
  return classes;
}

uint64_t attribute_classes(const Value* value, const Words& classes) {
  if (value == nullptr) return omitted;
  if (const auto* text = std::get_if<std::string>(value))
    return classes[1] == "given" ? given : bit_of(classes, *text);
  if (const auto* number = std::get_if<int64_t>(value)) return number_class(*number);
  const auto* list = std::get_if<std::vector<int64_t>>(value);
  if (list == nullptr) return given;
  uint64_t bits = list->empty() ? empty : 0;
  for (const int64_t number : *list) bits |= number_class(number);
  return bits;
}

uint64_t input_classes(const Tensor* tensor, Role role) {
  if (tensor == nullptr) return omitted;
  if (role == Role::data || !is_integral(tensor->dtype())) return given;
  uint64_t bits = tensor->size() == 0 ? empty : 0;
  for (int64_t lane = 0; lane < tensor->size(); ++lane) bits |= number_class(tensor->integer(lane));
  return bits;
}

bool is_counted(const spec::InputSpec& input) {
  return (input.optional || input.role == Role::parameter) && !spec::is_common_feature(input.name);
}

}  // namespace

ReachCounter::ReachCounter(const spec::OpSpec& spec, const generators::Domain& domain)
    : spec_(spec), domain_(domain) {
  const bool has_data = std::ranges::count(spec.inputs, Role::data, &spec::InputSpec::role) > 0;
  add("rank", {"0", "1", "2", "3", "4", "5.."}, 0);
  add("elements", size_classes, 0);
  add("extent", size_classes, 0);
  add("layout", {layout_names.begin(), layout_names.end()}, 0);
  add("values", {value_classes.begin(), value_classes.end()},
      has_data ? possible_value_classes(domain.dtype) : 0);
  add("in_place", {"0", "1"}, 0);
  Words rules{"none"};
  for (const spec::Rule& rule : spec.rules) rules.push_back(rule.id);
  add("broken_rule", std::move(rules), 0);
  for (const spec::InputSpec& input : spec.inputs) {
    if (is_counted(input)) add(input.name, parameter_classes, 0);
  }
  for (const spec::AttributeSpec& attribute : spec.attributes) {
    add(attribute.name, classes_of(attribute),
        attribute.is_flag           ? number_class(0) | number_class(1)
        : attribute.choices.empty() ? 0
                                    : every_class - omitted);
  }
  for (const generators::Variant& variant : domain.variants)
    add(variant.name, variant.values, variant.name == spec::control_variant ? 0 : every_class);
}

void ReachCounter::add(std::string name, Words classes, Classes listed) {
  classes.resize(std::min(classes.size(), most_classes));
  std::vector<int64_t> cases(classes.size());
  features_.push_back({std::move(name), std::move(classes), listed, std::move(cases)});
}

void ReachCounter::count(const Case& call, const spec::Assessment& assessment, bool judged) {
  auto next = features_.begin();
  const auto note = [&](Classes classes) {
    next->listed |= classes;
    for (; judged && classes != 0; classes &= classes - 1)
      ++next->cases[static_cast<size_t>(std::countr_zero(classes))];
    ++next;
  };
  Classes ranks = 0;
  Classes sizes = 0;
  Classes extents = 0;
  for (const Shape* shape : data_shapes(call, assessment)) {
    ranks |= bit(std::min<size_t>(shape->size(), 5));
    sizes |= size_class(element_count(*shape));
    for (const int64_t extent : *shape) extents |= size_class(extent);
  }
  Classes layouts = 0;
  Classes values = 0;
  for (const auto& input : call.inputs) {
    if (!input || input->role != Role::data) continue;
    layouts |= bit(static_cast<int>(kind_of(input->layout, input->tensor.shape())));
    if (judged) values |= value_classes_in(input->tensor);
  }
  for (const Classes classes : {ranks, sizes, extents, layouts, values}) note(classes);
  note(domain_.in_place ? bit(call.in_place ? 1 : 0) : 0);
  note(!domain_.validates
           ? 0
           : bit(assessment.broken ? 1 + (assessment.broken - spec_.rules.data()) : 0));
  const spec::Call view(spec_, call);
  for (size_t slot = 0; slot < spec_.inputs.size(); ++slot) {
    if (is_counted(spec_.inputs[slot]))
      note(input_classes(view.optional_input(slot), spec_.inputs[slot].role));
  }
  for (const spec::AttributeSpec& attribute : spec_.attributes)
    note(spec::is_common_feature(attribute.name)
             ? 0
             : attribute_classes(find_value(call.attributes, attribute.name), next->classes));
  for (const generators::Variant& variant : domain_.variants) {
    const Value* value = find_value(call.variant, variant.name);
    note(value && variant.name != spec::control_variant ? bit_of(next->classes, to_text(*value))
                                                        : 0);
  }
}

Reach ReachCounter::finish() const {
  Reach reach;
  for (const Feature& feature : features_) {
    for (size_t place = 0; place < feature.classes.size(); ++place) {
      if ((feature.listed & bit(place)) != 0)
        reach[feature.name][feature.classes[place]] = feature.cases[place];
    }
  }
  return reach;
}

}  // namespace opconform::engine
