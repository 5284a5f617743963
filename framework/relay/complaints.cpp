#include "framework/relay/complaints.hpp"

#include <algorithm>
#include <array>

namespace opconform::relay {
namespace {

using enum wire::Status;

struct Phrase {
  std::string_view words;
  wire::Status status;
};

constexpr Phrase phrases[] = {
    // valgrind and oclgrind
    {"Invalid read of size", stray_access},
    {"Invalid write of size", stray_access},
    {"depends on uninitialised value", race_or_garbage},
    {"Use of uninitialised value", race_or_garbage},
    {"data race", race_or_garbage},
    {"Uninitialized value written", race_or_garbage},
    {"Uninitialized address used", race_or_garbage},
    {"Work-group divergence detected", race_or_garbage},
    {"Invalid free()", other_complaint},
    {"Mismatched free()", other_complaint},
    {"Source and destination overlap", other_complaint},
    {"Invalid memory load", other_complaint},
    {"Invalid memory store", other_complaint},
    // compute-sanitizer
    {"Invalid __", stray_access},
    {"Uninitialized __", race_or_garbage},
    {"Race reported between", race_or_garbage},
    {"Barrier error detected", race_or_garbage},
    // UndefinedBehaviorSanitizer
    {": runtime error: ", other_complaint},
};

/// One report, without margins such as "==4711== ", which would make each sight of a fault differ.
std::string paragraph(std::string_view rest) {
  constexpr int most_lines = 12;
  std::string text;
  for (int lines = 0; lines < most_lines && !rest.empty(); ++lines) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with("==")) line.remove_prefix(std::min(line.find(' '), line.size() - 1) + 1);
    if (line.empty()) break;
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.empty()) text.append(line).push_back('\n');
  }
  return text;
}

}  // namespace

std::optional<Complaint> find_complaint(std::string_view printed) {
  const Phrase* first = nullptr;
  size_t place = std::string_view::npos;
  for (const Phrase& phrase : phrases) {
    if (const size_t at = printed.find(phrase.words); at < place) {
      place = at;
      first = &phrase;
    }
  }
  if (first == nullptr) return std::nullopt;
  return Complaint{first->status, paragraph(printed.substr(printed.rfind('\n', place) + 1))};
}

bool names_a_checker(std::string_view words) {
  constexpr std::array checkers{"valgrind", "oclgrind", "compute-sanitizer"};
  return std::ranges::any_of(
      checkers, [&](const char* name) { return words.find(name) != std::string_view::npos; });
}

}  // namespace opconform::relay
