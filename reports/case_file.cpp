#include "reports/case_file.hpp"

#include "framework/core/names.hpp"
#include "reports/case_json.hpp"
#include "reports/tensor_json.hpp"

namespace opconform::reports {
namespace {

struct ValueToJson {
  Json operator()(double number) const { return real_to_json(number); }
  Json operator()(const std::vector<double>& numbers) const {
    Json list = Json::array();
    for (const double number : numbers) list.push_back(real_to_json(number));
    return list;
  }
  Json operator()(const auto& other) const { return other; }
};

Json values_to_json(const NamedValues& values) {
  Json json = Json::object();
  for (const NamedValue& entry : values) json[entry.name] = std::visit(ValueToJson{}, entry.value);
  return json;
}

bool is_whole(const Json& json) {
  return (json.is_number_integer() || json.is_boolean()) && number_in(json) <= INT64_MAX;
}

int64_t whole(const Field& field) { return field.integer(INT64_MIN, INT64_MAX); }

Value read_value(const Field& field) {
  const Json& json = field.json();
  if (json.is_string()) return field.text();
  if (is_whole(json)) return whole(field);
  if (!json.is_array()) return static_cast<double>(field.number());
  if (std::ranges::all_of(json, is_whole)) {
    std::vector<int64_t> integers;
    for (const Field& item : field.items()) integers.push_back(whole(item));
    return integers;
  }
  std::vector<double> reals;
  for (const Field& item : field.items()) reals.push_back(static_cast<double>(item.number()));
  return reals;
}

NamedValues read_named_values(const std::optional<Field>& field) {
  NamedValues values;
  if (!field) return values;
  for (const auto& [key, member] : field->members()) values.push_back({key, read_value(member)});
  return values;
}

bool read_guard(const Field& field) {
  const std::string end = field.text();
  if (!same_name(end, "start") && !same_name(end, "end")) field.fail(R"(must be "start" or "end")");
  return same_name(end, "start");
}

Json call_to_json(const Case& call, Json json) {
  json["op"] = call.op;
  if (!call.note.empty()) json["note"] = call.note;
  if (!call.attributes.empty()) json["attrs"] = values_to_json(call.attributes);
  if (!call.variant.empty()) json["variant"] = values_to_json(call.variant);
  if (call.outputs != 1) json["outputs"] = call.outputs;
  if (call.in_place) json["in_place"] = true;
  if (call.guard_start) json["guard"] = "start";
  json["inputs"] = Json::array();
  for (const auto& input : call.inputs)
    json["inputs"].push_back(input ? to_json(input->tensor, input->layout) : Json());
  for (const Tensor& tensor : call.expected) json["expected"].push_back(to_json(tensor));
  return json;
}

/// `keys` are those that it may have besides a call's own.
Case read_call(const Field& field, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"format", "op", "note", "attrs", "variant", "outputs", "in_place",
                           "guard", "inputs", "expected"});
  field.allow_only(keys);
  Case call{.op = field["op"].text(),
            .attributes = read_named_values(field.find("attrs")),
            .variant = read_named_values(field.find("variant"))};
  if (const auto note = field.find("note")) call.note = note->text();
  if (const auto outputs = field.find("outputs"))
    call.outputs = static_cast<int>(outputs->integer(1, 4096));
  if (const auto in_place = field.find("in_place")) call.in_place = in_place->flag();
  if (const auto guard = field.find("guard")) call.guard_start = read_guard(*guard);
  if (const auto inputs = field.find("inputs")) {
    for (const Field& input : inputs->items()) {
      call.inputs.push_back(input.json().is_null() ? std::nullopt
                                                   : std::optional(read_input(input)));
    }
  }
  if (const auto expected = field.find("expected")) {
    for (const Field& tensor : expected->items())
      call.expected.push_back(read_input(tensor).tensor);
  }
  return call;
}

}  // namespace

Json to_json(const Case& call, const History& history) {
  Json json = call_to_json(call, {{"format", format_version}});
  for (const auto& [earlier, times] : history)
    json["after"].push_back(call_to_json(earlier, {{"times", times}}));
  return json;
}

CaseFile read_case(const Field& field) {
  field.check_format();
  CaseFile saved{read_call(field, {"after"})};
  if (const auto after = field.find("after")) {
    constexpr int64_t most_calls = 1'000'000;
    int64_t calls = 0;
    for (const Field& earlier : after->items()) {
      saved.history.push_back({read_call(earlier, {"times"})});
      if (const auto times = earlier.find("times"))
        saved.history.back().times = times->integer(1, most_calls);
      calls += saved.history.back().times;
      if (calls > most_calls) after->fail("it is past the limit of a million calls");
    }
  }
  return saved;
}

CaseFile read_case_file(const std::filesystem::path& path) {
  const Json json = parse_json_file(path);
  return read_case(Field(json, path.string()));
}

std::string case_file_text(const Case& call, const History& history) {
  return to_pretty_text(to_json(call, history));
}

}  // namespace opconform::reports
