// Text from backends and users' files must stay text on a terminal and in a pasted command.
#pragma once

#include <string>
#include <vector>

namespace opconform::reports {

/// With every control character but the line feed written as an escape.
std::string printable(std::string_view text);

/// As one word of a POSIX shell.
std::string shell_word(std::string_view text);

/// Left-aligns the first `text_columns` and right-aligns the rest; each line starts with `indent`.
std::string table(const std::vector<std::vector<std::string>>& rows, size_t text_columns,
                  std::string_view indent);

/// Breaks at spaces to fit 100 columns; lines after the first start with `indent` spaces.
std::string wrapped(std::string_view text, size_t indent);

}  // namespace opconform::reports
