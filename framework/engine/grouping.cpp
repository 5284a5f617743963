#include "framework/engine/grouping.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/hash.hpp"
#include "framework/engine/regions.hpp"
#include "framework/engine/search.hpp"

namespace opconform::engine {
namespace {

/// Sorts the findings of one op so that the one to keep comes first.
auto precedence(const spec::OpSpec& spec, const Finding& finding) {
  const spec::Assessment assessment = assess(spec, finding.smallest);
  size_t rank = 0;
  for (const Shape* shape : data_shapes(finding.smallest, assessment)) rank += shape->size();
  return std::tuple(finding.backend, spec.name, finding.failure.kind,
                    std::ranges::find(spec.dtypes, finding.dtype) - spec.dtypes.begin(),
                    case_elements(finding.smallest, assessment), rank, finding.call.size(),
                    fingerprint(finding.smallest), finding.shrink.evaluations, finding.shrink.from);
}

/// The special values that a finding needs. Needing ordinary ones can be an accident of its case.
std::string values_of(const Finding& finding) {
  const Condition* values = find_condition(finding.region, "values");
  return values == nullptr || values->text == "normal" || values->text == "zero" ? ""
                                                                                 : values->text;
}

bool lies_in(const spec::OpSpec& spec, const Finding& finding, const Finding& other) {
  const Region region = region_of(other);
  return finding.backend == other.backend && finding.smallest.op == other.smallest.op &&
         std::ranges::count(region.kinds, finding.failure.kind) > 0 &&
         contains(region, spec::Call(spec, finding.smallest), assess(spec, finding.smallest)) &&
         values_of(finding) == values_of(other);
}

}  // namespace

std::vector<Finding> group_findings(const spec::Catalog& catalog, std::vector<Finding> findings) {
  using Precedence = decltype(precedence(spec::OpSpec(), Finding()));
  std::multimap<Precedence, Finding*> ordered;
  for (Finding& finding : findings)
    ordered.emplace(precedence(catalog.named(finding.smallest.op), finding), &finding);

  std::vector<Finding> groups;
  for (const auto& [key, finding] : ordered) {
    const spec::OpSpec& spec = catalog.named(finding->smallest.op);
    auto group = std::ranges::find_if(
        groups, [&](const Finding& each) { return lies_in(spec, *finding, each); });
    if (group == groups.end()) {
      group = std::ranges::find_if(
          groups, [&](const Finding& each) { return lies_in(spec, each, *finding); });
      if (group == groups.end()) {
        groups.push_back(std::move(*finding));
        continue;
      }
      group->region = finding->region;
      group->indifferent = finding->indifferent;
    }
    group->failures += finding->failures;
    if (std::ranges::count(group->seen_in, finding->dtype) == 0)
      group->seen_in.push_back(finding->dtype);
  }
  return groups;
}

void name_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.known(), finding.backend, finding.smallest.op, finding.failure.kind);
  });
  std::set<std::string> taken;
  for (Finding& finding : findings) {
    Hash hash;
    hash.add(finding.backend).add(name(finding.failure.kind));
    for (const Condition& condition : finding.region)
      hash.add(condition.feature).add(condition.text);
    do {
      finding.id = fmt::format("{}-{:06x}", finding.smallest.op, hash.add("id").value() & 0xFFFFFF);
    } while (!taken.insert(finding.id).second);
  }
}

}  // namespace opconform::engine
