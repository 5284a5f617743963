#include "framework/engine/explain/observations.hpp"

#include "framework/core/text.hpp"
#include "framework/engine/explain/variations.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

constexpr size_t most_words = 64;

WordColumn setting_column(const Cell& cell, const Setting& setting,
                          const Observations& observations) {
  using enum WordColumn::Sort;
  std::vector<Value> values = setting.values;
  const bool ordered =
      setting.list == &Case::variant && std::ranges::all_of(values, [](const Value& value) {
        return std::holds_alternative<int64_t>(value);
      });
  if (ordered) std::ranges::sort(values);
  WordColumn column{setting.name, setting.names_a_mode  ? mode
                                  : setting.holds_dtype ? dtype
                                  : ordered             ? version
                                                        : plain};
  for (const Value& value : values) column.words.push_back(to_text(value));
  const auto attribute =
      std::ranges::find(cell.spec.attributes, setting.name, &spec::AttributeSpec::name);
  const bool is_attribute = setting.list == &Case::attributes;
  const bool has_default =
      is_attribute && attribute->presence == spec::AttributeSpec::Presence::has_default;
  for (const Observation& each : observations) {
    const Value* value = find_value(each.call.*setting.list, setting.name);
    if (value == nullptr && has_default) value = &attribute->by_default;
    const std::string word = value ? to_text(*value) : "omitted";
    const auto place =
        static_cast<size_t>(std::ranges::find(column.words, word) - column.words.begin());
    if (place == column.words.size()) column.words.push_back(word);
    column.rows.push_back(place < most_words ? uint64_t{1} << place : 0);
  }
  return column;
}

WordColumn word_column(const Cell& cell, WordColumn column, const Observations& observations) {
  column.rows.resize(observations.size());
  for (size_t place = 0; place < column.words.size(); ++place) {
    const Condition condition = Condition::parse(column.feature, column.words[place]);
    for (size_t row = 0; row < observations.size(); ++row) {
      const Observation& each = observations[row];
      if (holds(condition, spec::Quantifier::some, spec::Call(cell.spec, each.call),
                each.assessment))
        column.rows[row] |= uint64_t{1} << place;
    }
  }
  return column;
}

/// Judged by the last few calls, which are the most varied.
bool changes_with_data(const Cell& cell, const std::string& feature,
                       const Observations& observations) {
  for (const Observation& each :
       std::span(observations).last(std::min<size_t>(4, observations.size()))) {
    Case cleared = each.call;
    for (Input* input : cleared.data_inputs())
      std::ranges::fill(input->tensor.bytes(), std::byte{0});
    if (extremes(feature, spec::Call(cell.spec, cleared), assess(cell.spec, cleared)) !=
        extremes(feature, spec::Call(cell.spec, each.call), each.assessment))
      return true;
  }
  return false;
}

NumberColumn number_column(const Cell& cell, NumberColumn column,
                           const Observations& observations) {
  for (const Observation& each : observations) {
    const auto range = extremes(column.feature, spec::Call(cell.spec, each.call), each.assessment);
    column.rows.push_back(range);
    if (!range) continue;
    column.whole &= range->low == std::trunc(range->low) && range->high == std::trunc(range->high);
    column.single &= range->low == range->high;
  }
  column.reads_data = column.sort == NumberColumn::Sort::derived &&
                      changes_with_data(cell, column.feature, observations);
  return column;
}

}  // namespace

FeatureTable::FeatureTable(const Cell& cell, const Observations& observations) {
  const auto add_words = [&](WordColumn column) {
    words.push_back(word_column(cell, std::move(column), observations));
  };
  const auto add_numbers = [&](const std::string& feature, NumberColumn::Sort sort) {
    if (std::ranges::count(numbers, feature, &NumberColumn::feature) == 0)
      numbers.push_back(number_column(cell, {feature, sort}, observations));
  };
  const auto add_presence = [&](const std::string& feature) {
    add_words({feature, WordColumn::Sort::presence, {"given", "omitted"}});
  };
  const auto add_parameter = [&](const std::string& feature) {
    add_numbers(feature, NumberColumn::Sort::parameter);
    for (const char* word : {"empty", "nan", "inf", "-inf", "subnormal", "-0.0"}) {
      const Observation& own = observations[0];
      if (holds(Condition::parse(feature, word), spec::Quantifier::some,
                spec::Call(cell.spec, own.call), own.assessment))
        add_words({feature, WordColumn::Sort::presence, {word}});
    }
  };

  const std::vector<Setting> settings = settings_of(cell);
  for (const Setting& setting : settings)
    words.push_back(setting_column(cell, setting, observations));
  add_words({"layout", WordColumn::Sort::layout, {layout_names.begin(), layout_names.end()}});
  add_words({"in_place", WordColumn::Sort::plain, {"0", "1"}});
  for (const char* feature : {"rank", "elements"}) add_numbers(feature, NumberColumn::Sort::size);
  for (const spec::DerivedFeature& feature : cell.spec.features)
    add_numbers(feature.name, NumberColumn::Sort::derived);
  add_numbers("outputs", NumberColumn::Sort::derived);
  for (const char* feature : {"extent", "output_elements", "last_extent"})
    add_numbers(feature, NumberColumn::Sort::size);
  for (const spec::InputSpec& input : cell.spec.inputs) {
    if (spec::is_common_feature(input.name)) continue;
    if (input.optional) add_presence(input.name);
    if (input.role == Role::parameter) add_parameter(input.name);
  }
  for (const spec::AttributeSpec& attribute : cell.spec.attributes) {
    if (spec::is_common_feature(attribute.name)) continue;
    add_presence(attribute.name);
    if (std::ranges::count(settings, attribute.name, &Setting::name) == 0)
      add_parameter(attribute.name);
  }
}

}  // namespace opconform::engine
