#include "framework/core/region_text.hpp"

#include <fmt/format.h>

#include <charconv>

#include "framework/core/errors.hpp"

namespace opconform {

FeatureName FeatureName::parse(std::string_view feature) {
  const size_t sign = feature.find('%');
  if (sign == std::string_view::npos) return {feature};
  FeatureName name{feature.substr(0, sign)};
  const char* end = feature.data() + feature.size();
  if (std::from_chars(feature.data() + sign + 1, end, name.modulus).ptr != end || name.modulus < 2)
    throw InputError(fmt::format("in '{}', % must be followed by a whole number from 2", feature));
  return name;
}

std::string condition_text(const Condition& condition) {
  const auto [base, modulus] = FeatureName::parse(condition.feature);
  const std::string subject =
      modulus > 0 ? fmt::format("{} % {}", base, modulus) : condition.feature;
  const std::string& text = condition.text;
  if (condition.words.empty() && condition.ranges.size() == 1) {
    if (modulus > 2 && condition.ranges[0] == Range{1, static_cast<Number>(modulus - 1)})
      return subject + " != 0";
    if (text.ends_with("..")) return subject + " >= " + text.substr(0, text.size() - 2);
    if (text.starts_with("..")) return subject + " <= " + text.substr(2);
  }
  return subject + " = " + text;
}

std::string region_text(const Conditions& region) {
  std::string text;
  for (const Condition& condition : region)
    text += (text.empty() ? "" : " and ") + condition_text(condition);
  return text;
}

}  // namespace opconform
