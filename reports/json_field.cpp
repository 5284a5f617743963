#include "reports/json_field.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"
#include "reports/files.hpp"

namespace opconform::reports {
namespace {

constexpr int deepest_nesting = 64;

std::string compact(const Json& json) {
  // A backend's messages may hold any bytes.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_pretty(std::string& text, const Json& json, size_t depth) {
  if (!json.is_structured() || json.empty()) {
    text += compact(json);
    return;
  }
  const bool one_line = json.is_array() && std::ranges::none_of(json, &Json::is_structured);
  const std::string indent = one_line ? "" : "\n" + std::string(2 * depth + 2, ' ');
  text += json.is_array() ? '[' : '{';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += one_line ? ", " : ",";
    text += indent;
    if (json.is_object()) text += compact(item.key()) + ": ";
    append_pretty(text, *item, depth + 1);
  }
  if (!one_line) text += indent.substr(0, indent.size() - 2);
  text += json.is_array() ? ']' : '}';
}

}  // namespace

Json parse_json_file(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(path.string() + ": it is saved as UTF-16; save it as UTF-8");
  }
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest_nesting) {
      throw InputError(fmt::format("{}: it is nested deeper than the limit of {}", path.string(),
                                   deepest_nesting));
    }
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key &&
        !keys.back().insert(parsed.get<std::string>()).second) {
      throw InputError(
          fmt::format("{}: the key {} is given twice", path.string(), compact(parsed)));
    }
    return true;
  };
  try {
    return Json::parse(text, check, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(
        fmt::format("{}: {:.300}", path.string(), message.substr(message.find("] ") + 2)));
  }
}

std::string to_pretty_text(const Json& json) {
  std::string text;
  append_pretty(text, json, 0);
  return text + "\n";
}

std::optional<Number> number_in(const Json& json) {
  if (json.is_number_unsigned()) return json.get<uint64_t>();
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number_float()) return json.get<double>();
  if (json.is_boolean()) return json.get<bool>() ? 1 : 0;
  return json.is_string() ? parse_number(json.get_ref<const std::string&>()) : std::nullopt;
}

void Field::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place(), cause));
}

void Field::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& member : members()) {
    if (std::ranges::count(keys, member.first) == 0)
      with_place([&] { reject_name("key", member.first, keys); });
  }
}

void Field::check_format() const {
  const Field format = (*this)["format"];
  if (format.number() != format_version) {
    format.fail(fmt::format("this opconform reads format {}, not {}", format_version,
                            compact(format.json())));
  }
}

std::optional<Field> Field::find(const std::string& key) const {
  if (!json_.is_object()) fail("must be an object");
  const auto found = json_.find(key);
  if (found == json_.end() || found->is_null()) return std::nullopt;
  return Field(*found, file_, path_.empty() ? key : path_ + "." + key);
}

Field Field::operator[](const std::string& key) const {
  std::optional<Field> found = find(key);
  if (!found) fail(fmt::format("\"{}\" is missing", key));
  return std::move(*found);
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  if (!json_.is_object()) fail("must be an object");
  std::vector<std::pair<std::string, Field>> found;
  for (const auto& item : json_.items()) {
    if (std::optional<Field> member = find(item.key()))
      found.emplace_back(item.key(), std::move(*member));
  }
  return found;
}

std::vector<Field> Field::items() const {
  if (!json_.is_array()) fail("must be a list");
  std::vector<Field> found;
  for (const Json& item : json_)
    found.emplace_back(item, file_, fmt::format("{}[{}]", path_, found.size()));
  return found;
}

std::string Field::text() const {
  if (!json_.is_string()) fail("must be text in quotes");
  return json_.get<std::string>();
}

bool Field::flag() const { return integer(0, 1) != 0; }

Number Field::number() const {
  const std::optional<Number> value = number_in(json_);
  if (!value) fail(fmt::format("{:.60} is not a number", compact(json_)));
  return *value;
}

int64_t Field::integer(int64_t low, int64_t high) const {
  const Number value = number();
  if (!(value >= low && value <= high) || value != std::trunc(value)) {
    fail(fmt::format("must be a whole number from {} to {}, not {}", low, high, compact(json_)));
  }
  return static_cast<int64_t>(value);
}

}  // namespace opconform::reports
