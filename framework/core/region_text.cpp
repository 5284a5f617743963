#include "framework/core/region_text.hpp"

#include <fmt/format.h>

#include <charconv>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/ties.hpp"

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

namespace {

/// "contains NaN or a value >= 88".
std::string values_text(const Condition& values) {
  std::vector<std::string> parts;
  for (std::string part : split(values.text, ',')) {
    if (part == "..")
      part = "a number";
    else if (part.ends_with(".."))
      part = "a value >= " + part.substr(0, part.size() - 2);
    else if (part.starts_with(".."))
      part = "a value <= " + part.substr(2);
    else if (part.find("..") != std::string::npos)
      part.insert(0, "a value in ");
    else if (part == "normal" || part == "subnormal")
      part = fmt::format("a {} value", part);
    else if (part == tie_word)
      part = "a rounding tie";
    else if (part == "nan")
      part = "NaN";
    parts.push_back(std::move(part));
  }
  const std::string text = fmt::to_string(fmt::join(parts, " or "));
  return parts.size() > 1 ? "contains (" + text + ")" : "contains " + text;
}

}  // namespace

std::string condition_text(const Condition& condition) {
  if (condition.feature == "values") return values_text(condition);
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
  const std::vector<Range>& ranges = condition.ranges;
  if (condition.words.empty() && ranges.size() == 2 && std::isinf(ranges[0].low) &&
      std::isinf(ranges[1].high) && ranges[1].low - ranges[0].high == 2)
    return fmt::format("{} != {}", subject, static_cast<double>(ranges[0].high + 1));
  return subject + " = " + text;
}

std::string region_text(const Conditions& region) {
  std::string text;
  for (const Condition& condition : region)
    text += (text.empty() ? "" : " and ") + condition_text(condition);
  return text;
}

}  // namespace opconform
