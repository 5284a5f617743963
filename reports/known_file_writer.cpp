// Known files belong to their users, so rules are added to the text: a parser would drop comments.
#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "reports/case_json.hpp"
#include "reports/files.hpp"
#include "reports/json_text.hpp"
#include "reports/known_file.hpp"

namespace opconform::reports {
namespace {

namespace fs = std::filesystem;

/// Where the list of rules ends in a file's text.
struct ListEnd {
  Token last;  ///< The end of the last rule, a comma after it, or the opening bracket.
  size_t bracket = 0;
};

/// For text that has been read as a known file.
ListEnd find_end_of_rules(std::string_view text) {
  int depth = 0;
  Token previous;
  bool under_rules = false;
  for (Token token = next_token(text, 0); !token.text.empty();
       token = next_token(text, token.end())) {
    const char first = token.text[0];
    if (first == '"' && depth == 1) under_rules = Json::parse(token.text) == "rules";
    if (first == '[' || first == '{') ++depth;
    if ((first == ']' || first == '}') && --depth == 1 && first == ']' && under_rules)
      return {previous, token.start};
    previous = token;
  }
  throw InputError("the known file has no list of rules");
}

Json region_json(const Conditions& region) {
  Json json = Json::object();
  for (const Condition& condition : region) json[condition.feature] = condition.text;
  return json;
}

/// On one line, spaced as people write it.
std::string line_of(const Json& json) {
  if (!json.is_structured()) return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::vector<std::string> parts;
  parts.reserve(json.size());
  for (const auto& item : json.items())
    parts.push_back((json.is_object() ? line_of(item.key()) + ": " : "") + line_of(item.value()));
  const std::string inner = fmt::to_string(fmt::join(parts, ", "));
  return json.is_object() ? "{" + inner + "}" : "[" + inner + "]";
}

std::string rule_text(const KnownRule& rule, const std::string& newline) {
  Json head{{"backend", rule.backend}, {"op", rule.op}, {"kind", Json::array()}};
  for (const Kind kind : rule.kinds) head["kind"].push_back(name(kind));
  if (rule.kinds.size() == 1) head["kind"] = name(rule.kinds[0]);
  if (rule.max_ulps) head["max_ulps"] = *rule.max_ulps;
  if (!rule.allowance.empty()) head["allowance"] = rule.allowance;
  std::vector<Json> lines{head, {{"when", region_json(rule.conditions)}}};
  if (!rule.other_regions.empty()) lines.emplace_back();
  for (const Conditions& region : rule.other_regions)
    lines.back()["or_when"].push_back(region_json(region));
  if (!rule.message.empty()) lines.push_back({{"message", rule.message}});
  lines.push_back({{"reason", rule.reason}});
  if (rule.example) lines.push_back({{"example", to_json(*rule.example)}});

  std::vector<std::string> members;
  members.reserve(lines.size());
  for (const Json& line : lines) {
    const std::string braced = line_of(line);
    members.push_back("      " + braced.substr(1, braced.size() - 2));
  }
  return fmt::format("{0}    {{{0}{1}{0}    }}", newline, fmt::join(members, "," + newline));
}

}  // namespace

std::string with_rules_added(std::string text, const std::vector<KnownRule>& rules) {
  if (rules.empty()) return text;
  const std::string newline = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  std::vector<std::string> texts;
  texts.reserve(rules.size());
  for (const KnownRule& rule : rules) texts.push_back(rule_text(rule, newline));
  const ListEnd end = find_end_of_rules(text);
  const bool needs_comma = end.last.text == "}";
  const size_t after_last = end.last.end();
  // After any comments on the last rule, so that they stay beside it.
  const size_t place = text.find_last_not_of(" \t\r\n", end.bracket - 1) + 1;
  text.insert(place, fmt::to_string(fmt::join(texts, ",")));
  return needs_comma ? text.insert(after_last, ",") : text;
}

void add_known_rules(const fs::path& path, const std::vector<KnownRule>& rules) {
  const bool exists = fs::exists(path);
  if (exists) read_known_file(path);
  if (exists && rules.empty()) return;
  const std::string text = with_rules_added(
      exists ? read_file(path) : "{\n  \"format\": 1,\n  \"rules\": [\n  ]\n}\n", rules);
  // A link stays a link.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  prepare_folder(target.parent_path());
  Draft draft(target, text);
  draft.sync();
  draft.commit();
}

}  // namespace opconform::reports
