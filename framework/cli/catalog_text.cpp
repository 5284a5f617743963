#include "framework/cli/catalog_text.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"
#include "framework/spec/features.hpp"
#include "reports/console_finding.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

constexpr size_t margin = 14;

std::string section(std::string_view label, const std::vector<std::string>& entries) {
  std::string text;
  for (const std::string& entry : entries) {
    text += fmt::format("  {:<{}}{}\n", text.empty() ? label : "", margin - 2,
                        reports::wrapped(entry, margin));
  }
  return text;
}

std::string dtype_list(const DTypes& dtypes) {
  std::string text;
  for (const DType dtype : dtypes)
    text += fmt::format("{}{}", text.empty() ? "" : " ", name(dtype));
  return text;
}

std::string attribute_text(const spec::AttributeSpec& attribute) {
  using enum spec::AttributeSpec::Presence;
  static constexpr std::array types{"integer", "number", "dtype", "list of integers",
                                    "list of numbers"};
  const std::string values = attribute.is_flag        ? "0 or 1"
                             : attribute.is_free_text ? "text"
                             : attribute.choices.empty()
                                 ? types[attribute.by_default.index()]
                                 : fmt::to_string(fmt::join(attribute.choices, ", "));
  return fmt::format("{}: {}; {}", attribute.name, values,
                     attribute.presence == required   ? "required"
                     : attribute.presence == optional ? "optional"
                                                      : "default " + to_text(attribute.by_default));
}

}  // namespace

std::string list_ops(const std::vector<const spec::OpSpec*>& specs) {
  std::vector<std::vector<std::string>> rows{{"op", "ONNX", "dtypes", "what it computes"}};
  for (const spec::OpSpec* spec : specs) {
    rows.push_back({spec->name, spec->onnx_name.empty() ? "-" : spec->onnx_name,
                    fmt::to_string(spec->dtypes.size()), spec->summary});
  }
  return reports::table(rows, 4, "");
}

std::string list_support(const engine::Backend& backend,
                         const std::vector<const spec::OpSpec*>& specs) {
  std::string text = reports::backend_title(backend.summary()) + "\n";
  for (const spec::OpSpec* spec : specs) {
    const engine::OpSupport* support = backend.support(*spec);
    if (support == nullptr) continue;
    DTypes dtypes = spec->dtypes;
    std::erase_if(dtypes, [&](DType dtype) { return !support->takes(dtype); });
    std::vector<std::string> abilities;
    if (support->domain.layouts.strided) abilities.emplace_back("strides");
    if (support->domain.in_place && spec->in_place) abilities.emplace_back("in-place calls");
    if (support->domain.validates) abilities.emplace_back("invalid calls");
    std::vector<std::string> variants;
    for (const auto& [variant, values] : support->domain.variants)
      variants.push_back(fmt::format("{}={}", variant, fmt::join(values, ",")));
    text += spec->name + "\n" + section("dtypes", {dtype_list(dtypes)});
    if (!abilities.empty()) text += section("takes", {fmt::to_string(fmt::join(abilities, ", "))});
    text += section("variants", variants);
  }
  return reports::printable(text);
}

std::string describe_op(const spec::OpSpec& spec) {
  std::vector<std::string> inputs;
  for (const spec::InputSpec& input : spec.inputs) {
    inputs.push_back(fmt::format("{}: {}{}", input.name,
                                 input.role == Role::data ? "data" : "parameter",
                                 input.optional   ? ", optional"
                                 : input.variadic ? ", one or more"
                                                  : ""));
  }
  std::vector<std::string> attributes;
  for (const spec::AttributeSpec& attribute : spec.attributes)
    attributes.push_back(attribute_text(attribute));
  std::vector<std::string> rules;
  for (const spec::Rule& rule : spec.rules) {
    rules.push_back(
        fmt::format("{} {}{}", rule.id, rule.text,
                    rule.breaker ? " (a backend that validates must refuse otherwise)" : ""));
  }
  std::vector<std::string> features{fmt::to_string(fmt::join(feature_names(spec), " "))};
  for (const spec::DerivedFeature& feature : spec.features)
    features.push_back(feature.name + ": " + feature.meaning);
  return fmt::format("{}: {}\n", spec.name, spec.summary) + section("standard", {spec.standard}) +
         section("dtypes", {dtype_list(spec.dtypes)}) + section("inputs", inputs) +
         section("attributes", attributes) + section("rules", rules) +
         section("passes", {spec.verdict}) + section("features", features);
}

}  // namespace opconform::cli
