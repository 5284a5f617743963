#include "framework/core/condition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"
#include "framework/core/ties.hpp"

namespace opconform {
namespace {

std::optional<Range> parse_range(const std::string& part, size_t dots) {
  const auto end = [](const std::string& text, Number open) {
    return text.empty() ? open : parse_number(text);
  };
  const auto low = end(part.substr(0, dots), -infinity);
  const auto high = end(part.substr(dots + 2), infinity);
  if (!low || !high || !(*low <= *high)) return std::nullopt;
  return Range{*low, *high};
}

/// Dtypes and classes of values have several spellings, and are compared by one.
std::string own_spelling(std::string_view feature, const std::string& word) {
  for (const std::string_view each : value_classes) {
    if (feature == "values" && same_name(each, word)) return std::string(each);
  }
  try {
    return feature == "dtype" ? std::string(name(dtype_named(word))) : word;
  } catch (const InputError&) {
    return word;  // Words are checked once it is known which op they are for.
  }
}

}  // namespace

Condition Condition::parse(std::string_view feature, std::string_view values) {
  Condition condition{std::string(feature), std::string(values)};
  for (const std::string& part : split(values, ',')) {
    if (part.empty()) throw InputError(fmt::format("'{}={}' lacks a value", feature, values));
    const auto number = parse_number(part);
    if (const size_t dots = part.find(".."); dots != std::string::npos) {
      const auto range = parse_range(part, dots);
      if (!range) {
        throw InputError(
            fmt::format("'{}' in {} is not a range LOW..HIGH with LOW <= HIGH", part, feature));
      }
      condition.ranges.push_back(*range);
    } else if (!number) {
      condition.words.push_back(own_spelling(feature, part));
    } else if (std::isfinite(*number) && !(*number == 0 && std::signbit(*number))) {
      condition.ranges.push_back({*number, *number});
    } else {
      condition.words.emplace_back(value_class(*number, DType::float64));
    }
  }
  return condition;
}

bool Condition::admits(Number x) const {
  return std::ranges::any_of(ranges, [x](const Range& range) { return range.contains(x); });
}

bool Condition::admits(std::string_view word) const {
  return std::ranges::any_of(words, [&](const std::string& own) { return same_name(own, word); });
}

bool Condition::admits_text(std::string_view spelled) const {
  if (ranges.empty() && !admits(spelled)) return false;
  const auto number = parse_number(spelled);
  return number ? admits(*number) : admits(spelled);
}

bool Condition::admits_value(Number x, DType dtype) const {
  // "0.1" means the dtype's own 0.1.
  const auto names_it = [&](const Range& range) {
    return range.low == range.high && !is_integral(dtype) &&
           info(dtype).format.nearest(range.low) == x;
  };
  if (std::isfinite(x) && (admits(x) || std::ranges::any_of(ranges, names_it))) return true;
  if (words.empty()) return false;
  const std::string_view its_class = value_class(x, dtype);
  return std::ranges::any_of(words, [&](const std::string& word) {
    return word == its_class || (word == tie_word && is_tie(x));
  });
}

const Condition* find_condition(const Conditions& conditions, std::string_view feature) {
  const auto found = std::ranges::find(conditions, feature, &Condition::feature);
  return found == conditions.end() ? nullptr : &*found;
}

std::string_view value_class(Number x, DType dtype) {
  if (std::isnan(x)) return "nan";
  if (std::isinf(x)) return x > 0 ? "inf" : "-inf";
  if (x == 0) return std::signbit(x) ? "-0.0" : "zero";
  return std::abs(x) < info(dtype).format.min_normal ? "subnormal" : "normal";
}

}  // namespace opconform
