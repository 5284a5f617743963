#include "framework/core/names.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "framework/core/errors.hpp"

namespace opconform {
namespace {

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + ('a' - 'A')) : letter;
}

std::string folded(std::string_view name) {
  std::string result;
  for (const char letter : name) {
    if (letter != '_') result += lower_case(letter);
  }
  return result;
}

size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool same_name(std::string_view left, std::string_view right) {
  const auto next = [](std::string_view& name) {
    while (name.starts_with('_')) name.remove_prefix(1);
    if (name.empty()) return -1;
    const char letter = name.front();
    name.remove_prefix(1);
    return int{static_cast<unsigned char>(lower_case(letter))};
  };
  while (true) {
    const int letter = next(left);
    if (letter != next(right)) return false;
    if (letter < 0) return true;
  }
}

bool matches_glob(std::string_view pattern, std::string_view name) {
  if (pattern.find_first_of("*?[\\") == std::string_view::npos) return same_name(pattern, name);
  return fnmatch(folded(pattern).c_str(), folded(name).c_str(), 0) == 0;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    std::string_view part = text.substr(start, end - start);
    while (part.starts_with(' ')) part.remove_prefix(1);
    while (part.ends_with(' ')) part.remove_suffix(1);
    parts.emplace_back(part);
    start = end + 1;
  }
  return parts;
}

void reject_name(std::string_view what, std::string_view given,
                 const std::vector<std::string>& known) {
  const std::string typed = folded(given.substr(0, 64));
  const auto distance = [&](const std::string& name) { return edit_distance(typed, folded(name)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  std::string hint = "there are none";
  if (nearest != known.end()) {
    constexpr size_t short_list = 24;
    hint = distance(*nearest) <= 2 || known.size() > short_list
               ? fmt::format("did you mean '{}'?", *nearest)
               : fmt::format("choose from {}", fmt::join(known, ", "));
  }
  throw InputError(fmt::format("unknown {} '{:.64}'; {}", what, given, hint));
}

}  // namespace opconform
