#include "reports/json_field.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"
#include "reports/files.hpp"
#include "reports/json_text.hpp"

namespace opconform::reports {
namespace {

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
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: {:.300}", path.string(), cause));
  };
  try {
    std::string text = read_file(path);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      throw refusal("it is saved as UTF-16; save it as UTF-8");
    // The library would take it for the end, and pass over the rest.
    if (text.find('\0') != std::string::npos)
      throw refusal("it holds a NUL byte, so it is not JSON");
    try {
      text = standard_json(text);
    } catch (const InputError& error) {
      throw refusal(error.what());
    }
    return Json::parse(text, nullptr, true, true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find("] ") + 2));
  } catch (const std::bad_alloc&) {
    throw refusal("it does not fit in the memory here");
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

void Field::claim_memory(int64_t bytes) const {
  const int64_t limit = usable_memory() / 4;
  file_->tensor_bytes += bytes;
  if (file_->tensor_bytes > limit)
    fail(fmt::format("the file's tensors are past the limit of {} MiB in all here", limit >> 20));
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
    format.fail(fmt::format("this opconform reads format {}, not {:.60}", format_version,
                            compact(format.json())));
  }
}

std::optional<Field> Field::find(const std::string& key) const {
  if (!json_.is_object()) fail("must be an object");
  const auto found = json_.find(key);
  if (found == json_.end() || found->is_null()) return std::nullopt;
  return Field(*found, *this, fmt::format("{}{}{:.80}", path_, path_.empty() ? "" : ".", key));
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
    found.push_back(Field(item, *this, fmt::format("{}[{}]", path_, found.size())));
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
    fail(
        fmt::format("must be a whole number from {} to {}, not {:.60}", low, high, compact(json_)));
  }
  return static_cast<int64_t>(value);
}

}  // namespace opconform::reports
