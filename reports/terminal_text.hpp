// Text from backends and users' files must stay text on a terminal, in a document and in a pasted
// command.
#pragma once

#include <string>
#include <vector>

namespace opconform::reports {

/// Valid as UTF-8 and in XML, with an escape for whatever would steer a terminal or a CI runner.
/// Line feeds stay.
std::string printable(std::string_view text);
/// Likewise, but with no line feed, after which it could pose as a line of ours.
std::string one_line(std::string_view text);

/// As one word of a POSIX shell.
std::string shell_word(std::string_view text);
/// Likewise, and printable on one line: what is not goes in $'...'.
std::string pasted_word(std::string_view text);

/// Left-aligns the first `text_columns` and right-aligns the rest; each line starts with `indent`.
std::string table(std::vector<std::vector<std::string>> rows, size_t text_columns,
                  std::string_view indent);

/// Breaks at spaces to fit 100 columns; lines after the first start with `indent` spaces.
std::string wrapped(std::string_view text, size_t indent);

}  // namespace opconform::reports
