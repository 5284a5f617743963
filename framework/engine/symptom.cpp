#include "framework/engine/symptom.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "framework/core/names.hpp"

namespace opconform::engine {
namespace {

bool is_letter(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }

/// Those that have no digit in their names.
bool names_a_type(std::string token) {
  static constexpr std::array<std::string_view, 13> types{
      "bool", "byte", "char", "complexdouble", "complexfloat", "double",  "float",
      "half", "int",  "long", "short",         "signed",       "unsigned"};
  std::erase_if(token, [](char letter) { return !is_letter(letter); });
  return std::ranges::any_of(types, [&](std::string_view type) { return same_name(type, token); });
}

/// Whether it is likely to be the same in every call that is refused for one reason.
bool is_fixed_word(const std::string& token) {
  const auto is_printable = [](char letter) { return letter > ' ' && letter <= '~'; };
  return std::ranges::any_of(token, is_letter) && std::ranges::all_of(token, is_printable) &&
         token.find_first_of("0123456789[]{}()*?/\\") == std::string::npos && !names_a_type(token);
}

}  // namespace

std::string wording_of(const Failure& failure) {
  constexpr int most_words = 8;
  constexpr int least_words = 3;
  if (failure.kind != Kind::rejects_valid) return "";
  std::vector<std::string> backwards{"*"};
  int words = 0;
  for (std::string_view rest = failure.message; !rest.empty() && words < most_words;) {
    const size_t gap = rest.find_last_of(" \t\r\n");
    const std::string token(rest.substr(gap + 1));
    const bool is_fixed = is_fixed_word(token);
    if (is_fixed) backwards.push_back(backwards.back() == "*" ? token : token + " ");
    words += is_fixed ? 1 : 0;
    const bool runs_on = is_fixed && gap != std::string_view::npos && rest[gap] == ' ';
    if (!runs_on && backwards.back() != "*") backwards.emplace_back("*");
    rest = rest.substr(0, gap == std::string_view::npos ? 0 : gap);
  }
  if (words < least_words) return "";
  if (backwards.back() != "*") backwards.emplace_back("*");
  return fmt::to_string(fmt::join(backwards.rbegin(), backwards.rend(), ""));
}

Allowances parse_allowances(std::string_view text) {
  Allowances allowances;
  for (const std::string& part : split(text, ',')) {
    if (!part.empty()) Grant::parse(part).apply(allowances);
  }
  return allowances;
}

std::string flags_in(std::string_view text) {
  Allowances allowances = parse_allowances(text);
  allowances.ulps = 0;
  return allowances_text(allowances, "");
}

std::string allowances_text(const Allowances& allowances, std::string_view op) {
  std::vector<std::string> names;
  for (const AllowanceFlag& entry : allowance_flags) {
    if (allowances.*entry.flag) names.emplace_back(entry.name);
  }
  if (allowances.ulps > 0) names.push_back(fmt::format("ulps:{}={}", op, allowances.ulps));
  return fmt::to_string(fmt::join(names, ","));
}

bool permits(const Allowances& allowed, const Allowances& needed) {
  return needed.ulps <= allowed.ulps &&
         std::ranges::all_of(allowance_flags, [&](const AllowanceFlag& entry) {
           return allowed.*entry.flag || !(needed.*entry.flag);
         });
}

}  // namespace opconform::engine
