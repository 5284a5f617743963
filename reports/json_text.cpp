#include "reports/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/text.hpp"
#include "reports/json_field.hpp"

namespace opconform::reports {
namespace {

constexpr size_t deepest_nesting = 64;
/// The library looks each new key up among all before it.
constexpr size_t most_keys = 4096;
/// A parsed value, with the Field that reads it and room for its list to grow.
constexpr int64_t bytes_of_a_value = 256;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_space(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}
bool is_in_word(char letter) {
  return is_digit(letter) || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '.' ||
         letter == '-' || letter == '+';
}

size_t past_spaces_and_comments(std::string_view text, size_t place) {
  while (place < text.size()) {
    if (is_space(text[place])) {
      ++place;
    } else if (text.substr(place).starts_with("//")) {
      place = text.find_first_of("\r\n", place);
    } else if (text.substr(place).starts_with("/*")) {
      place = std::min(text.find("*/", place + 2), text.size()) + 2;
    } else {
      return place;
    }
  }
  return text.size();
}

/// Empty if it can stay as it is.
std::string respelled(std::string_view word) {
  if (word == "-0") return "-0.0";
  constexpr size_t digits_of_a_double = 15;
  const bool long_whole = word.ends_with(".0") && word.size() > digits_of_a_double + 2 &&
                          word.find_first_not_of("+-0123456789") == word.size() - 2;
  const bool plain = is_digit(word.back()) && is_digit(word[word.starts_with('-') ? 1 : 0]) &&
                     word.find(".e") == std::string_view::npos;
  if (plain && !long_whole) return "";
  const auto number = parse_number(word.substr(0, word.size() - (long_whole ? 2 : 0)));
  if (!number) return "";
  if (!std::isfinite(*number)) return fmt::format("\"{}\"", word);
  const bool whole = *number != 0 && *number == std::trunc(*number) && *number >= INT64_MIN &&
                     *number <= INT64_MAX;
  if (whole) return to_text(*number, DType::int64);
  return *number == std::trunc(*number) && *number > 0 && *number <= UINT64_MAX
             ? to_text(*number, DType::uint64)
             : Json(static_cast<double>(*number)).dump();
}

class Standardizer {
 public:
  explicit Standardizer(std::string_view text) : text_(text) {}

  std::string run() {
    Token before;
    Token previous;
    for (Token token = next_token(text_, 0); !token.text.empty();
         token = next_token(text_, token.end())) {
      const char first = token.text[0];
      if (first == '[' || first == '{') open(token);
      if ((first == ']' || first == '}') && !keys_.empty()) keys_.pop_back();
      if ((first == ']' || first == '}') && previous.text == "," && before.text != "[" &&
          before.text != "{")
        replace(previous, " ");
      if (first == ':' && previous.text.starts_with('"') && !keys_.empty()) add_key(previous);
      if (first == ',' || first == '[' || first == '{') count_value(token);
      if (is_in_word(first)) replace(token, respelled(token.text));
      before = std::exchange(previous, token);
    }
    return std::move(result_.append(text_.substr(copied_)));
  }

 private:
  [[noreturn]] void fail(const Token& token, const std::string& cause) const {
    const auto line = std::ranges::count(text_.substr(0, token.start), '\n') + 1;
    throw InputError(fmt::format("line {}: {}", line, cause));
  }

  void replace(const Token& token, std::string_view spelling) {
    if (spelling.empty()) return;
    result_.append(text_.substr(copied_, token.start - copied_)).append(spelling);
    copied_ = token.end();
  }

  void open(const Token& bracket) {
    if (keys_.size() == deepest_nesting)
      fail(bracket, fmt::format("it is nested deeper than the limit of {}", deepest_nesting));
    keys_.emplace_back();
  }

  void add_key(const Token& key) {
    std::string spelling(key.text);
    if (spelling.find('\\') != std::string::npos) {
      if (const Json parsed = Json::parse(spelling, nullptr, false); parsed.is_string())
        spelling = parsed.dump();
    }
    if (!keys_.back().insert(std::move(spelling)).second)
      fail(key, fmt::format("the key {:.80} is given twice", key.text));
    if (keys_.back().size() > most_keys)
      fail(key, fmt::format("an object has more keys than the limit of {}", most_keys));
  }

  void count_value(const Token& token) {
    if (++values_ <= most_values_) return;
    fail(token, fmt::format("it has more than the {} values that the memory here allows; a long "
                            "tensor can use \"fill\" or \"cycle\"",
                            most_values_));
  }

  std::string_view text_;
  std::string result_;
  size_t copied_ = 0;
  std::vector<std::set<std::string>> keys_;  ///< For each bracket that is open.
  int64_t values_ = 0;
  int64_t most_values_ = usable_memory() / bytes_of_a_value;
};

}  // namespace

Token next_token(std::string_view text, size_t place) {
  const size_t start = past_spaces_and_comments(text, place);
  if (start == text.size()) return {{}, start};
  size_t end = start + 1;
  if (text[start] == '"') {
    while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
    ++end;
  } else if (is_in_word(text[start])) {
    while (end < text.size() && is_in_word(text[end])) ++end;
  }
  return {text.substr(start, end - start), start};
}

std::string standard_json(std::string_view text) { return Standardizer(text).run(); }

}  // namespace opconform::reports
