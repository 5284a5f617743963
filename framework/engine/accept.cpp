#include "framework/engine/accept.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "framework/core/ties.hpp"
#include "framework/engine/kinds.hpp"
#include "framework/engine/region_union.hpp"
#include "framework/engine/regions.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

/// A glob that matches the name which the backend declares, and no other.
std::string backend_glob(std::string_view name) {
  // The second backend of one name is reported as "name#2".
  if (const size_t mark = name.rfind('#');
      mark != std::string_view::npos &&
      name.find_first_not_of("0123456789", mark + 1) == std::string_view::npos)
    name = name.substr(0, mark);
  std::string glob;
  for (const char letter : name) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) glob += '\\';
    glob += letter;
  }
  return glob;
}

/// For a case that was only replayed, so that nothing is known of the calls around it.
Conditions region_of_one_case(const Finding& finding) {
  Conditions region{Condition::parse("dtype", name(finding.dtype))};
  if (const auto data = finding.smallest.data_inputs(); !data.empty()) {
    const Shape& shape = data[0]->tensor.shape();
    region.push_back(Condition::parse(
        "shape", shape.empty() ? "scalar" : fmt::to_string(fmt::join(shape, "x"))));
  }
  for (const auto& [attribute, value] : finding.smallest.attributes) {
    const auto* text = std::get_if<std::string>(&value);
    const bool is_word =
        text != nullptr && !text->empty() && text->find_first_of(",.") == std::string::npos;
    if (is_word && attribute != "dtype") region.push_back(Condition::parse(attribute, *text));
    if (const auto* number = std::get_if<int64_t>(&value))
      region.push_back(Condition::parse(attribute, fmt::to_string(*number)));
  }
  return region;
}

/// Where every call of the region is refused already, the words would only tie the rule to one
/// release of the library.
std::string message_for(const Finding& finding) {
  return finding.sharp && finding.other_regions.empty() ? "" : finding.wording;
}

/// A bound or a remainder of a size. One value, or a flag, is more likely to name a path.
bool bounds_a_size(const spec::OpSpec& spec, const Condition& condition) {
  static constexpr std::array sizes{"rank", "extent", "elements", "last_extent", "output_elements"};
  const std::string feature = spec::base_feature(condition);
  const bool is_a_bound = std::ranges::any_of(
      condition.ranges, [](const Range& range) { return range.low > 1 && std::isinf(range.high); });
  return (is_a_bound || feature != condition.feature) &&
         (std::ranges::count(sizes, feature) > 0 ||
          std::ranges::count(spec.features, feature, &spec::DerivedFeature::name) > 0);
}

/// The first is the rule's `when`.
std::vector<Conditions> regions_for(const spec::OpSpec& spec, const Finding& finding) {
  if (!finding.has_region()) return {region_of_one_case(finding)};
  std::vector<Conditions> regions = places_of(finding);
  if ((finding.needs.empty() || finding.sharp) && message_for(finding).empty()) return regions;
  // The allowance or the message names the cause. Sizes and values only made it likelier to show.
  for (Conditions& region : regions) {
    std::erase_if(region, [&](const Condition& each) { return bounds_a_size(spec, each); });
    // With no condition on them, a rule could not share a call's elements with another.
    const auto values = std::ranges::find(region, "values", &Condition::feature);
    if (!finding.needs.empty() && values != region.end() && !names_special_values(*values))
      *values = loosened(Condition::parse("values", values->text + ",0"));
  }
  simplify_union(regions, spec.dtypes);
  return regions;
}

/// What other seeds will meet, for the worst error of this one.
double with_room(double ulps, const Finding& finding) {
  constexpr int64_t many = 30;
  return std::max(1.0, std::ceil(ulps * (finding.failures >= many ? 2 : 4)));
}

/// There is none for an error that is no near miss, or that a named allowance explains:
/// cancellation can make that any number of ULP.
std::optional<double> ceiling_for(const Finding& finding) {
  const Failure& failure = finding.failure;
  if (!finding.worst_ulps || !finding.needs.empty()) return std::nullopt;
  // The wrong side of the last tie is infinity.
  const Condition* values = find_condition(finding.region, "values");
  if (values != nullptr && values->text == tie_word) return std::nullopt;
  constexpr double last_bits = 4;
  const bool bounded = failure.kind == Kind::inaccurate
                           ? failure.allowance.starts_with("ulps:")
                           : failure.kind == Kind::wrong_value && *finding.worst_ulps <= last_bits;
  return bounded ? std::optional(with_room(*finding.worst_ulps, finding)) : std::nullopt;
}

std::string allowance_for(const Finding& finding) {
  Allowances allowances = parse_allowances(finding.needs);
  if (allowances.ulps > 0) allowances.ulps = with_room(allowances.ulps, finding);
  return allowances_text(allowances, finding.smallest.op);
}

/// Whether a wild access lands on a guard page, or on no page at all, is a matter of chance.
bool goes_astray(const Finding& finding) {
  if (finding.failure.kind == Kind::out_of_bounds) return !finding.sharp;
  return finding.failure.kind == Kind::crash && finding.failure.message.ends_with("SIGSEGV");
}

std::vector<Kind> kinds_for(const Finding& finding, bool has_ceiling) {
  std::set<Kind> kinds(finding.other_kinds.begin(), finding.other_kinds.end());
  kinds.insert(finding.failure.kind);
  // Stale memory can hold anything, and some plainly wrong results land near the right ones.
  if (kinds.contains(Kind::nondeterministic))
    kinds.insert({Kind::wrong_value, Kind::unwritten_output});
  // Few calls are made where some end the worker, and those that live may well have read astray.
  if (is_deadly(finding.failure.kind) && !finding.sharp) kinds.insert(Kind::nondeterministic);
  if (goes_astray(finding)) kinds.insert({Kind::crash, Kind::out_of_bounds});
  if (has_ceiling) kinds.insert(Kind::wrong_value);
  if (kinds.contains(Kind::wrong_value)) kinds.insert(Kind::inaccurate);
  kinds.erase(finding.failure.kind);
  std::vector<Kind> list{finding.failure.kind};
  for (const Kind kind : kinds) list.push_back(kind);
  return list;
}

/// A call that passes whole under the allowance may hold anything, even an infinite bias. Only the
/// regions that name values can share a call's elements with another rule, so those stay.
void add_regions_for_any_values(std::vector<Conditions>& regions) {
  for (Conditions region : std::vector(regions)) {
    const auto is_ordinary = [](const Condition& each) {
      return each.feature == "values" && !names_special_values(each);
    };
    if (std::erase_if(region, is_ordinary) > 0 && std::ranges::count(regions, region) == 0)
      regions.push_back(std::move(region));
  }
}

std::string placeholder_reason(const Finding& finding) {
  const Failure& failure = finding.failure;
  std::string symptom = failure.message.substr(0, failure.message.find('\n'));
  if (symptom.empty() && !failure.mismatches.empty())
    symptom = fmt::format("expected {}, got {}", failure.mismatches[0].expected,
                          failure.mismatches[0].got);
  return fmt::format("Accepted as {}, cause not yet known: {:.200}", finding.id, symptom);
}

}  // namespace

KnownRule rule_for(const spec::OpSpec& spec, const Finding& finding) {
  std::vector<Conditions> regions = regions_for(spec, finding);
  const std::optional<double> ceiling = ceiling_for(finding);
  const std::vector<Kind> kinds = kinds_for(finding, ceiling.has_value());
  if (!finding.needs.empty() && !finding.sharp && kinds == std::vector{Kind::inaccurate})
    add_regions_for_any_values(regions);
  return {.backend = backend_glob(finding.backend),
          .op = finding.smallest.op,
          .kinds = kinds,
          .conditions = regions[0],
          .max_ulps = ceiling,
          .reason = placeholder_reason(finding),
          .example = finding.smallest,
          .other_regions = {regions.begin() + 1, regions.end()},
          .message = message_for(finding),
          .allowance = allowance_for(finding)};
}

void keep_within(const std::vector<std::string>& where, const spec::OpSpec& spec, KnownRule& rule) {
  const spec::Call call(spec, *rule.example);
  const spec::Assessment assessment = assess(spec, *rule.example);
  for (const std::string_view text : where) {
    const size_t equals = text.find('=');
    const Condition condition = Condition::parse(text.substr(0, equals), text.substr(equals + 1));
    // The op may lack the feature, and a scalar has no extent.
    if (!holds(condition, spec::Quantifier::some, call, assessment)) continue;
    const auto add_to = [&](Conditions& region) {
      if (find_condition(region, condition.feature) == nullptr) region.push_back(condition);
    };
    add_to(rule.conditions);
    std::ranges::for_each(rule.other_regions, add_to);
  }
}

bool cover_the_same(const KnownRule& left, const KnownRule& right) {
  return left.backend == right.backend && left.op == right.op && left.max_ulps == right.max_ulps &&
         std::ranges::is_permutation(left.kinds, right.kinds) &&
         std::ranges::is_permutation(left.conditions, right.conditions) &&
         left.other_regions == right.other_regions && left.message == right.message &&
         left.allowance == right.allowance;
}

}  // namespace opconform::engine
