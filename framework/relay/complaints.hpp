#pragma once

#include <optional>

#include "framework/wire/messages.hpp"

namespace opconform::relay {

struct Complaint {
  wire::Status status;
  std::string text;  ///< From the line that says what is wrong.
};

/// The first thing that a checker such as valgrind objects to, in what was printed during a call.
std::optional<Complaint> find_complaint(std::string_view printed);

/// Whether these words of a command name one of those checkers.
bool names_a_checker(std::string_view words);

}  // namespace opconform::relay
