#include "framework/engine/regions.hpp"

#include "framework/core/names.hpp"
#include "framework/spec/catalog.hpp"
#include "framework/spec/features.hpp"

namespace opconform::engine {
namespace {

bool holds_apart_from_values(const Region& region, const spec::Call& call,
                             const spec::Assessment& assessment) {
  return std::ranges::all_of(region.conditions, [&](const Condition& condition) {
    return condition.feature == "values" ||
           holds(condition, spec::Quantifier::some, call, assessment);
  });
}

}  // namespace

Regions known_regions(const std::vector<KnownRule>& rules, const std::string& backend,
                      const spec::OpSpec& spec) {
  Regions regions;
  for (size_t i = 0; i < rules.size(); ++i) {
    const KnownRule& rule = rules[i];
    if (matches_glob(rule.backend, backend) && spec::matches(spec, rule.op)) {
      regions.push_back({rule.kinds, rule.conditions, rule.max_ulps, i});
for (const Conditions& other : rule.other_regions) regions.push_back({rule.kinds, other, rule.max_ulps, i});
    }
  }
  return regions;
}

Region region_of(const Finding& finding) {
  Region region{{finding.failure.kind}, finding.region};
  region.any_values = std::ranges::count(finding.indifferent, "values") > 0;
  // Where a kernel is plainly wrong, some of its results are bound to land near the right ones.
  if (finding.failure.kind == Kind::wrong_value) region.kinds.push_back(Kind::inaccurate);
  return region;
}

bool contains(const Region& region, const spec::Call& call, const spec::Assessment& assessment) {
  const Condition* values = find_condition(region.conditions, "values");
  return holds_apart_from_values(region, call, assessment) &&
         (values == nullptr || holds(*values, spec::Quantifier::some, call, assessment));
}

std::optional<size_t> cover(std::span<const Region> regions, const spec::Call& call,
                            const spec::Assessment& assessment, const Verdict& verdict) {
  const Failure& failure = *verdict.failure;
  const bool itemised =
      !verdict.wrong.empty() && std::ssize(verdict.wrong) == failure.wrong_elements;
  std::vector<bool> covered(verdict.wrong.size());
  std::optional<size_t> best;
  int64_t best_count = 0;
  for (size_t place = 0; place < regions.size(); ++place) {
    const Region& region = regions[place];
    if (std::ranges::count(region.kinds, failure.kind) == 0) continue;
    const Condition* values = find_condition(region.conditions, "values");
    if (!itemised || (values == nullptr && !region.max_ulps)) {
      if (contains(region, call, assessment)) return place;
      continue;
    }
    if (!holds_apart_from_values(region, call, assessment)) continue;
    const std::vector<bool> fed = values ? spec::fed_by(*values, call) : std::vector<bool>{true};
    const bool any_fed = std::ranges::count(fed, true) > 0;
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
    if (count > best_count) {
      best = place;
      best_count = count;
    }
  }
  return std::ranges::count(covered, false) == 0 ? best : std::nullopt;
}

}  // namespace opconform::engine
