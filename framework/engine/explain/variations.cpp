#include "framework/engine/explain/variations.hpp"

#include "framework/spec/features.hpp"
#include "generators/shrink/passes.hpp"

namespace opconform::engine {
namespace {

using generators::Choice;
using generators::ChoiceKind;
using generators::Choices;
using generators::with_choice;

template <class T>
std::vector<T> in_turns(std::vector<std::vector<T>> lists) {
  std::vector<T> all;
  for (size_t turn = 0; !lists.empty(); ++turn) {
    std::erase_if(lists, [&](const std::vector<T>& list) { return list.size() <= turn; });
    for (std::vector<T>& list : lists) all.push_back(std::move(list[turn]));
  }
  return all;
}

/// The guard page only decides whether a fault is seen, and another broken rule is another fault.
bool is_fixed(const Choice& choice) {
  return choice.key.name == "guard_start" || choice.key.name == "broken_rule";
}

/// Multiples of each vector size, and the numbers between them.
std::vector<Number> longer_extents(Number extent) {
  std::vector<Number> extents{extent + 1};
  for (const Number size : {64, 16, 8, 4, 32})
    extents.push_back((std::floor(extent / size) + 1) * size);
  for (const Number size : {8, 16, 32, 64})
    extents.push_back((std::floor(extent / (2 * size)) + 1) * 2 * size + size);
  for (const Number step : {2, 3, 4, 5, 6, 8, 16, 32, 128}) extents.push_back(extent + step);
  return extents;
}

std::vector<Number> other_values(const Choice& choice) {
  const Number value = choice.value;
  if (choice.kind == ChoiceKind::extent) return longer_extents(value);
  if (choice.kind == ChoiceKind::rank) return {value + 1, value + 2, value + 4};
  if (choice.bounds.high - choice.bounds.low > 8)
    return {0, 1, -1, value - 1, value + 1, 2, -value, value / 2, 2 * value, 3, 8, -3};
  std::vector<Number> values;
  for (int64_t step = 0; step <= choice.bounds.high - choice.bounds.low; ++step)
    values.push_back(choice.bounds.high - step);
  return values;
}

/// As many elements, on a shorter axis: tells a count of elements from the length of one axis.
std::vector<Choices> folded(const Choices& choices, size_t place) {
  const Choices halved = with_choice(choices, place, std::ceil(choices[place].value / 2));
  std::vector<Choices> all;
  for (size_t other = 0; other < choices.size(); ++other) {
    const Choice& choice = choices[other];
    if (other != place && choice.kind == ChoiceKind::extent)
      all.push_back(with_choice(halved, other, 2 * choice.value));
    if (choice.kind != ChoiceKind::rank) continue;
    all.push_back(with_choice(halved, other, choice.value + 1));
    all.back().push_back(
        {{"extent", static_cast<int>(choice.value)}, ChoiceKind::extent, {}, 1, 2});
  }
  return all;
}

}  // namespace

std::vector<Setting> settings_of(const Cell& cell) {
  std::vector<Setting> settings;
  for (const spec::AttributeSpec& attribute : cell.spec.attributes) {
    if (spec::is_common_feature(attribute.name)) continue;
    Setting setting{attribute.name,
                    &Case::attributes,
                    {attribute.choices.begin(), attribute.choices.end()},
                    !attribute.choices.empty(),
                    attribute.holds_dtype()};
    if (attribute.is_flag) setting.values = {int64_t{0}, int64_t{1}};
    if (attribute.holds_dtype()) {
      for (const DType dtype : dtypes::all()) setting.values.emplace_back(std::string(name(dtype)));
    }
    if (!setting.values.empty()) settings.push_back(std::move(setting));
  }
  for (const generators::Variant& variant : cell.support->domain.variants) {
    if (variant.name == spec::control_variant) continue;
    Setting& setting = settings.emplace_back(variant.name, &Case::variant);
    for (const std::string& text : variant.values)
      setting.values.push_back(spec::variant_value(text));
  }
  return settings;
}

std::vector<Case> other_settings(const Cell& cell, const Case& call) {
  std::vector<std::vector<Case>> lists;
  for (const Setting& setting : settings_of(cell)) {
    std::vector<Case>& list = lists.emplace_back();
    // From both ends inward: an ordered setting, such as a version, differs most at its ends.
    for (size_t turn = 0, count = setting.values.size(); turn < count; ++turn) {
      set_value(list.emplace_back(call).*setting.list, setting.name,
                setting.values[turn % 2 == 0 ? count - 1 - turn / 2 : turn / 2]);
    }
  }
  using enum spec::AttributeSpec::Presence;
  for (const spec::AttributeSpec& attribute : cell.spec.attributes) {
    if (attribute.presence == required || attribute.name == "dtype") continue;
    Case other = call;
    const size_t erased = std::erase_if(
        other.attributes, [&](const NamedValue& each) { return each.name == attribute.name; });
    if (erased == 0 && attribute.presence == has_default)
      set_value(other.attributes, attribute.name, attribute.by_default);
    lists.push_back({std::move(other)});
  }
  return in_turns(std::move(lists));
}

std::vector<Choices> smaller_neighbours(const Choices& choices) {
  std::vector<std::vector<Choices>> lists;
  for (size_t place = 0; place < choices.size(); ++place) {
    const Number extent = choices[place].value;
    if (choices[place].kind != ChoiceKind::extent) continue;
    std::vector<Choices>& list = lists.emplace_back();
    for (const Number less :
         {extent - 1, std::floor(extent / 2), Number{1}, Number{0}, extent - 2}) {
      if (less >= 0 && less < extent) list.push_back(with_choice(choices, place, less));
    }
    if (extent > 2) lists.push_back(folded(choices, place));
  }
  lists.push_back(generators::delete_axes(choices));
  return in_turns(std::move(lists));
}

std::vector<Choices> other_neighbours(const Choices& choices) {
  std::vector<std::vector<Choices>> lists;
  for (size_t place = 0; place < choices.size(); ++place) {
    const Choice& choice = choices[place];
    if (is_fixed(choice)) continue;
    std::vector<Choices>& list = lists.emplace_back();
    for (const Number value : other_values(choice)) {
      if (value != choice.value && choice.bounds.contains(value))
        list.push_back(with_choice(choices, place, value));
    }
  }
  // Parameters first, since there are few and one may decide all.
  std::ranges::stable_sort(lists, {}, &std::vector<Choices>::size);
  return in_turns(std::move(lists));
}

Choices nudged(const Choices& choices, Random& random) {
  std::vector<size_t> places;
  for (size_t place = 0; place < choices.size(); ++place) {
    const Choice& choice = choices[place];
    if (!is_fixed(choice) && choice.bounds.low < choice.bounds.high) places.push_back(place);
  }
  if (places.empty()) return choices;
  const size_t place = random.among(places);
  const Number value = choices[place].value;
  // A replay brings it within its bounds.
  return with_choice(choices, place,
                     random.among({value - 1, value + 1, std::trunc(value / 2), 2 * value}));
}

Choices crossed(const Choices& own, const Choices& foreign, double kept_share, Random& random) {
  // A replay takes the first choice under each key.
  Choices mixed;
  for (const Choice& choice : own) {
    if (is_fixed(choice) || random.chance(kept_share)) mixed.push_back(choice);
  }
  mixed.insert(mixed.end(), foreign.begin(), foreign.end());
  mixed.insert(mixed.end(), own.begin(), own.end());
  return mixed;
}

}  // namespace opconform::engine
