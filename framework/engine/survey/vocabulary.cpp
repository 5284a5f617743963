#include "framework/engine/survey/vocabulary.hpp"

#include <fmt/format.h>

#include "framework/engine/explain/edges.hpp"
#include "framework/engine/explain/observations.hpp"

namespace opconform::engine {
namespace {

std::vector<Number> round_numbers() {
  std::vector<Number> numbers{1, 2, 3, 4, 5, 6};
  for (const int exponent : {3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 24, 31, 32, 53, 62})
    numbers.push_back(std::ldexp(1.0L, exponent));
  return numbers;
}

/// A fault may begin at any size, but one that ends at a size other than 0 or 1 is seldom real.
void add_bounds(Conditions& conditions, const NumberColumn& column, Range span) {
  const auto add = [&](Number low, Number high) {
    if ((low > span.low || high < span.high) && low <= span.high && high >= span.low)
      conditions.push_back(Condition::parse(column.feature, range_text({low, high}, true)));
  };
  for (const Number edge : round_numbers()) {
    add(edge, infinity);
    add(-infinity, -edge);
  }
  const bool is_signed = span.low < 0 || column.sort == NumberColumn::Sort::parameter;
  // An empty tensor is said one way.
  if (column.feature != "elements") add(is_signed ? -infinity : 0, 0);
  if (is_signed) add(0, infinity);
  if (column.feature != "extent") add(-infinity, 1);
}

void add_words(Conditions& conditions, const WordColumn& column, bool single_modes) {
  using enum WordColumn::Sort;
  constexpr size_t few = 5;
  const auto add = [&](const std::string& text) {
    conditions.push_back(Condition::parse(column.feature, text));
  };
  for (const std::string& word : column.words) {
    if (column.sort == version) {
      add(".." + word);
      add(word + "..");
      continue;
    }
    add(word);
    std::vector<std::string> others = column.words;
    std::erase_if(others, [&](const std::string& other) {
      return column.sort == mode && single_modes ? stem_of(other) != stem_of(word) : other == word;
    });
    if (others.size() > 1 && others.size() < few) add(fmt::to_string(fmt::join(others, ",")));
  }
}

}  // namespace

Conditions plain_conditions(const Cell& cell, Evidence& evidence, bool single_modes) {
  const spec::Candidate& any = evidence[0].candidate;
  FeatureTable table(cell, {{any.drawn.call, any.assessment}});
  Conditions conditions;
  for (const Cell* each : *cell.kin)
    conditions.push_back(Condition::parse("dtype", name(each->dtype)));
  for (WordColumn& column : table.words) {
    if (column.sort == WordColumn::Sort::version) std::erase(column.words, "omitted");
    add_words(conditions, column, single_modes);
  }
  for (const NumberColumn& column : table.numbers) {
    if (const std::optional<Range> span = evidence.span(column.feature))
      add_bounds(conditions, column, *span);
  }
  return conditions;
}

std::string_view stem_of(std::string_view mode) { return mode.substr(0, mode.find_first_of("_,")); }

double bits_of(const Condition& condition) {
  double bits = 8 + std::min(4.0, static_cast<double>(condition.words.size()));
  if (condition.feature.find('%') != std::string::npos) bits += 4;
  for (const Range& range : condition.ranges) {
    for (const Number edge : {range.low, range.high}) {
      if (std::isfinite(edge)) bits += std::min(6.0, std::log2(1 + std::abs(double(edge))));
    }
    if (range.contains(0) && range != Range{0, 0}) bits += 2;
    if (&range != condition.ranges.data()) bits += 3;
  }
  return bits;
}

}  // namespace opconform::engine
