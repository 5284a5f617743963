#include "reports/terminal_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

#include "framework/core/names.hpp"

namespace opconform::reports {

namespace {

struct Character {
  char32_t code;
  size_t size;  ///< 0 if the bytes are not UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool valid = code >= least[size] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return {code, valid ? size : 0};
}

/// Controls; those that break a line or reorder it; and the two that XML lacks.
bool is_disruptive(char32_t code) {
  return (code < 0x20 && code != '\n') || (code >= 0x7F && code <= 0x9F) ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
         code == 0xFFFE || code == 0xFFFF;
}

std::string byte_escape(char byte) {
  return fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (bool starts_line = true; !text.empty();) {
    const auto [code, size] = first_character(text);
    // The runners of GitHub Actions and Azure Pipelines obey these in a log.
    const bool is_command = (starts_line && text.starts_with("::")) || text.starts_with("##[") ||
                            text.starts_with("##vso[");
    if (size != 0 && !is_command && !is_disruptive(code)) {
      result += text.substr(0, size);
    } else {
      result += size > 1 ? fmt::format("\\u{:04x}", uint32_t{code}) : byte_escape(text[0]);
    }
    starts_line = code == '\n' || (starts_line && code == ' ');
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string result;
  for (const char letter : printable(text))
    result += letter == '\n' ? "\\n" : std::string(1, letter);
  return result;
}

std::string shell_word(std::string_view text) {
  const auto harmless = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=,./:@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, harmless)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string pasted_word(std::string_view text) {
  if (one_line(text) == text) return shell_word(text);
  std::string word = "$'";
  for (const char letter : text) {
    const bool plain = letter >= ' ' && letter <= '~' &&
                       std::string_view("'\\#!").find(letter) == std::string_view::npos;
    // Octal escapes end after three digits in every shell; hexadecimal ones need not.
    word += plain ? std::string(1, letter)
                  : fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
  }
  return word + "'";
}

std::string table(std::vector<std::vector<std::string>> rows, size_t text_columns,
                  std::string_view indent) {
  std::vector<size_t> widths;
  for (auto& row : rows) {
    for (std::string& cell : row) cell = one_line(cell);
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (size_t i = 0; i < row.size(); ++i) {
      text += i < text_columns ? fmt::format("{:<{}}  ", row[i], widths[i])
                               : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, size_t indent) {
  constexpr size_t width = 100;
  std::string result;
  size_t column = indent;
  std::string spaced(text);
  std::ranges::replace(spaced, '\n', ' ');
  for (const std::string& word : split(spaced, ' ')) {
    if (column > indent && column + word.size() >= width) {
      result += "\n" + std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      result += ' ';
      ++column;
    }
    result += word;
    column += word.size();
  }
  return result;
}

}  // namespace opconform::reports
