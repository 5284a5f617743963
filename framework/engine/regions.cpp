#include "framework/engine/regions.hpp"

#include "framework/core/names.hpp"
#include "framework/core/ties.hpp"
#include "framework/engine/symptom.hpp"
#include "framework/spec/catalog.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

bool holds_apart_from_values(const Conditions& conditions, const spec::Call& call,
                             const spec::Assessment& assessment) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    return condition.feature == "values" ||
           holds(condition, spec::Quantifier::some, call, assessment);
  });
}

bool is_itemised(const Verdict& verdict) {
  return !verdict.wrong.empty() && std::ssize(verdict.wrong) == verdict.failure->wrong_elements;
}

/// One plainly wrong element makes a whole call `wrong_value`, and its near misses are still such.
bool speaks_of_elements(const Region& region, Kind kind) {
  return region.has(kind) || (kind == Kind::wrong_value && region.has(Kind::inaccurate));
}

/// Flags the wrong elements that the region covers, and says how many those are.
int64_t mark_covered(const Region& region, const spec::Call& call,
                     const spec::Assessment& assessment, const Verdict& verdict,
                     std::vector<bool>& covered) {
  if (!speaks_of_elements(region, verdict.failure->kind) ||
      !holds_apart_from_values(region.conditions, call, assessment) ||
      !region.fits(*verdict.failure))
    return 0;
  const Condition* values = find_condition(region.conditions, "values");
  const std::vector<bool> fed = values ? spec::fed_by(*values, call) : std::vector<bool>{true};
  const bool any_fed = std::find(fed.begin(), fed.end(), true) != fed.end();
  int64_t count = 0;
  for (size_t i = 0; i < covered.size(); ++i) {
    const auto [index, ulps] = verdict.wrong[i];
    const bool placed = index >= 0 && index < std::ssize(fed) && fed.size() > 1;
    if (!(placed ? fed[static_cast<size_t>(index)] : any_fed) ||
        ulps > region.max_ulps.value_or(infinity))
      continue;
    covered[i] = true;
    ++count;
  }
  return count;
}

}  // namespace

bool Region::fits(const Failure& failure) const {
  return (message.empty() || matches_glob(message, failure.message)) &&
         (!allowed || permits(*allowed, parse_allowances(failure.allowance)));
}

Regions known_regions(const std::vector<KnownRule>& rules, const std::string& backend,
                      const spec::OpSpec& spec) {
  Regions regions;
  for (size_t i = 0; i < rules.size(); ++i) {
    const KnownRule& rule = rules[i];
    if (!matches_glob(rule.backend, backend) || !spec::matches(spec, rule.op)) continue;
    Region region{rule.kinds, rule.conditions, rule.max_ulps, i, rule.example.has_value()};
    region.message = rule.message;
    if (!rule.allowance.empty()) region.allowed = parse_allowances(rule.allowance);
    regions.push_back(region);
    for (const Conditions& other : rule.other_regions)
      regions.emplace_back(region).conditions = other;
  }
  return regions;
}

std::vector<Conditions> places_of(const Finding& finding) {
  std::vector<Conditions> places{finding.region};
  places.insert(places.end(), finding.other_regions.begin(), finding.other_regions.end());
  return places;
}

Regions regions_of(const Finding& finding) {
  Region region{finding.other_kinds, finding.region};
  region.kinds.push_back(finding.failure.kind);
  region.any_values = std::ranges::count(finding.indifferent, "values") > 0;
  // Where a kernel is plainly wrong, some of its results are bound to land near the right ones.
  if (region.has(Kind::wrong_value)) region.kinds.push_back(Kind::inaccurate);
  region.message = finding.wording;
  if (!finding.needs.empty()) {
    region.allowed = parse_allowances(finding.needs);
    region.allowed->ulps = infinity;
  }
  Regions regions{region};
  for (const Conditions& other : finding.other_regions)
    regions.emplace_back(region).conditions = other;
  return regions;
}

bool contains(const Conditions& conditions, const spec::Call& call,
              const spec::Assessment& assessment) {
  const Condition* values = find_condition(conditions, "values");
  return holds_apart_from_values(conditions, call, assessment) &&
         (values == nullptr || holds(*values, spec::Quantifier::some, call, assessment));
}

bool any_contains(const Regions& regions, const spec::Call& call,
                  const spec::Assessment& assessment) {
  return std::ranges::any_of(
      regions, [&](const Region& region) { return contains(region.conditions, call, assessment); });
}

Regions deadly_regions_beside(const Regions& regions, const spec::Call& call,
                              const spec::Assessment& assessment) {
  Regions deadly;
  for (const Region& region : regions) {
    if (std::ranges::all_of(region.kinds, is_deadly) &&
        !contains(region.conditions, call, assessment))
      deadly.push_back(region);
  }
  return deadly;
}

bool is_on_data(const spec::OpSpec& spec, const Condition& condition) {
  const auto input = std::ranges::find(spec.inputs, condition.feature, &spec::InputSpec::name);
  return condition.feature == "values" ||
         (input != spec.inputs.end() && input->role == Role::data && !condition.admits("given") &&
          !condition.admits("omitted"));
}

bool names_special_values(const Condition& condition) {
  return condition.ranges.empty() &&
         std::ranges::all_of(condition.words, [](const std::string& word) {
           return word == tie_word ||
                  (word != "normal" && std::ranges::count(value_classes, word) > 0);
         });
}

std::optional<size_t> cover(std::span<const Region> regions, const spec::Call& call,
                            const spec::Assessment& assessment, const Verdict& verdict) {
  const Kind kind = verdict.failure->kind;
  const auto covers_whole_calls = [&](const Region& region) {
    return !is_itemised(verdict) ||
           (!find_condition(region.conditions, "values") && !region.max_ulps);
  };
  for (size_t place = 0; place < regions.size(); ++place) {
    const Region& region = regions[place];
    if (region.has(kind) && covers_whole_calls(region) &&
        contains(region.conditions, call, assessment) && region.fits(*verdict.failure))
      return place;
  }
  if (!is_itemised(verdict)) return std::nullopt;

  std::vector<bool> covered(verdict.wrong.size());
  std::optional<size_t> best;
  int64_t best_count = 0;
  for (size_t place = 0; place < regions.size(); ++place) {
    const Region& region = regions[place];
    // With no limit of either sort, a rule for near misses would excuse any element at all.
    if (covers_whole_calls(region)) continue;
    const int64_t count = mark_covered(region, call, assessment, verdict, covered);
    if (count <= best_count || !region.has(kind)) continue;
    best = place;
    best_count = count;
    if (count == std::ssize(covered)) return best;
  }
  return std::find(covered.begin(), covered.end(), false) == covered.end() ? best : std::nullopt;
}

std::optional<double> worst_ulps(const Region& region, std::span<const Region> others,
                                 const spec::Call& call, const spec::Assessment& assessment,
                                 const Verdict& verdict) {
  if (!is_itemised(verdict)) return std::nullopt;
  std::vector<bool> own(verdict.wrong.size());
  std::vector<bool> foreign(verdict.wrong.size());
  mark_covered(region, call, assessment, verdict, own);
  for (const Region& other : others) {
    if (other.conditions != region.conditions &&
        (other.max_ulps || find_condition(other.conditions, "values")))
      mark_covered(other, call, assessment, verdict, foreign);
  }
  double worst = 0;
  for (size_t i = 0; i < own.size(); ++i) {
    if (own[i] && !foreign[i]) worst = std::max(worst, verdict.wrong[i].ulps);
  }
  return std::isfinite(worst) ? std::optional(worst) : std::nullopt;
}

}  // namespace opconform::engine
