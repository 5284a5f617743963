// JSON as text, before the library parses it. Private to this folder.
#pragma once

#include <string>
#include <string_view>

namespace opconform::reports {

struct Token {
  std::string_view text;  ///< Empty at the end.
  size_t start = 0;

  size_t end() const { return start + text.size(); }
};

/// The first string, bare word or punctuation from `place` on, past spaces and comments.
Token next_token(std::string_view text, size_t place);

/// Respells what people write and the library refuses or misreads: a trailing comma, a bare NaN or
/// infinity, `+1`, `1.`, `.5`, `-0` and a long integer with `.0`. Every line keeps its number.
///
/// It also throws InputError for a repeated key, and for text past the limits, on which the library
/// would exhaust the stack or the memory, or take hours. Other mistakes are left to the library.
std::string standard_json(std::string_view text);

}  // namespace opconform::reports
