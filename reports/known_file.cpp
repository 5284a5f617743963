#include "reports/known_file.hpp"

#include "framework/core/allowances.hpp"
#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "reports/case_json.hpp"

namespace opconform::reports {
namespace {

/// One value or a list of them, as the comma-separated text of `--where`.
std::string as_text(const Field& field) {
  if (field.json().is_string()) return field.text();
  if (field.json().is_boolean()) return field.flag() ? "1" : "0";
  if (field.json().is_number()) return field.json().dump();
  if (!field.json().is_array()) field.fail("must be text, a number, or a list of them");
  std::string text;
  for (const Field& item : field.items()) text += (text.empty() ? "" : ",") + as_text(item);
  return text;
}

/// A list of numbers is one shape, as it is in a case.
std::string as_shapes(const Field& field) {
  if (!field.json().is_array()) return as_text(field);
  if (field.json().empty()) return "scalar";
  const bool is_one = std::ranges::all_of(field.json(), &Json::is_number);
  std::string text;
  for (const Field& item : field.items())
    text += (text.empty() ? "" : is_one ? "x" : ",") + as_shapes(item);
  return text;
}

std::vector<Kind> read_kinds(const Field& field) {
  std::vector<Kind> kinds;
  for (const std::string& text : split(as_text(field), ',')) {
    const auto* found = std::ranges::find_if(
        kind_names, [&](std::string_view each) { return same_name(each, text); });
    if (found == kind_names.end())
      field.with_place([&] { reject_name("kind", text, {kind_names.begin(), kind_names.end()}); });
    kinds.push_back(static_cast<Kind>(found - kind_names.begin()));
  }
  return kinds;
}

Conditions read_region(const Field& field) {
  Conditions region;
  for (const auto& member : field.members()) {
    const std::string text = (member.first == "shape" ? as_shapes : as_text)(member.second);
    region.push_back(member.second.with_place([&] {
      FeatureName::parse(member.first);
      return Condition::parse(member.first, text);
    }));
  }
  return region;
}

KnownRule read_rule(const Field& field) {
  field.allow_only({"backend", "op", "kind", "when", "or_when", "message", "allowance", "max_ulps",
                    "reason", "example"});
  KnownRule rule{.backend = field["backend"].text(),
                 .op = field["op"].text(),
                 .kinds = read_kinds(field["kind"]),
                 .reason = field["reason"].text(),
                 .origin = field.place()};
  if (const auto when = field.find("when")) rule.conditions = read_region(*when);
  if (const auto others = field.find("or_when")) {
    for (const Field& region : others->items()) rule.other_regions.push_back(read_region(region));
  }
  if (const auto message = field.find("message")) rule.message = message->text();
  if (const auto allowance = field.find("allowance")) {
    rule.allowance = as_text(*allowance);
    for (const std::string& grant : split(rule.allowance, ','))
      allowance->with_place([&] { Grant::parse(grant); });
  }
  if (const auto ceiling = field.find("max_ulps")) {
    rule.max_ulps = static_cast<double>(ceiling->number());
    if (!(*rule.max_ulps > 0)) ceiling->fail("must be above 0");
  }
  if (const auto example = field.find("example")) {
    CaseFile saved = read_case(*example);
    if (!saved.history.empty()) example->fail("an example runs alone, so it cannot have \"after\"");
    rule.example = std::move(saved.call);
  }
  return rule;
}

}  // namespace

std::vector<KnownRule> read_known_file(const std::filesystem::path& path) {
  const Json json = parse_json_file(path);
  const Field root(json, path.string());
  root.check_format();
  root.allow_only({"format", "note", "rules"});
  std::vector<KnownRule> rules;
  for (const Field& rule : root["rules"].items()) rules.push_back(read_rule(rule));
  return rules;
}

std::vector<Requirement> read_required_file(const std::filesystem::path& path) {
  const Json json = parse_json_file(path);
  const Field root(json, path.string());
  root.check_format();
  root.allow_only({"format", "note", "require"});
  std::vector<Requirement> required;
  for (const Field& line : root["require"].items()) {
    line.allow_only({"backend", "op", "dtypes"});
    const auto backend = line.find("backend");
    for (const std::string& op : split(as_text(line["op"]), ','))
      required.push_back(
          {backend ? backend->text() : "*", op, split(as_text(line["dtypes"]), ',')});
  }
  return required;
}

}  // namespace opconform::reports
