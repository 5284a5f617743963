#include "framework/engine/grouping.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "framework/core/hash.hpp"
#include "framework/engine/causes.hpp"
#include "framework/engine/region_union.hpp"

namespace opconform::engine {
namespace {

/// Takes `other` into `kept` if they belong together.
bool join(const spec::OpSpec& spec, Finding& kept, const Finding& other) {
  if (kept.rule != other.rule) return false;
  if (kept.known()) {
    kept.failures += other.failures;
    kept.seen_in = in_order_of(spec.dtypes, kept.seen_in + other.seen_in);
    return true;
  }
  // A case that was not explained has no region.
  if (!kept.has_region() || !other.has_region() || !share_a_cause(spec, kept, other)) return false;
  absorb(spec, kept, other);
  return true;
}

void group_one_op(const spec::OpSpec& spec, std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, [&](const Finding& left, const Finding& right) {
    return reads_better(spec, left, right);
  });
  // Each block has a copy of the survey's findings, and all the copies of one must go the same way.
  std::vector<Finding> distinct;
  for (Finding& finding : findings) {
    const auto takes_in = [&](Finding& first) {
      return first.smallest == finding.smallest && join(spec, first, finding);
    };
    if (std::ranges::none_of(distinct, takes_in)) distinct.push_back(std::move(finding));
  }
  findings = std::move(distinct);
  // A finding that has grown may take in one that it had passed over.
  for (size_t before = 0; before != findings.size();) {
    before = findings.size();
    std::vector<Finding> groups;
    for (Finding& finding : findings) {
      if (std::ranges::none_of(groups, [&](Finding& group) { return join(spec, group, finding); }))
        groups.push_back(std::move(finding));
    }
    findings = std::move(groups);
  }
}

/// Leaves out what may differ from seed to seed: the list of dtypes, and the last digits of values.
Hash hash_of(const Finding& finding) {
  std::set<std::string> parts;
  for (const Condition& condition : finding.region) {
    std::string part = condition.feature + "=" + condition.text;
    if (condition.feature == "values" && !condition.ranges.empty()) {
      part = "values";
      for (const Range& range : condition.ranges)
        part += fmt::format("{:.0e}..{:.0e}", range.low, range.high);
    }
    if (condition.feature != "dtype") parts.insert(part);
  }
  Hash hash;
  hash.add(finding.backend).add(name(finding.failure.kind));
  for (const std::string& part : parts) hash.add(part);
  return finding.has_region() ? hash : hash.add(fingerprint(finding.smallest));
}

}  // namespace

std::vector<Finding> group_findings(const spec::Catalog& catalog, std::vector<Finding> findings) {
  std::map<std::pair<std::string, std::string>, std::vector<Finding>> by_op;
  for (Finding& finding : findings)
    by_op[{finding.backend, finding.smallest.op}].push_back(std::move(finding));
  findings.clear();
  for (auto& [key, of_op] : by_op) {
    group_one_op(catalog.named(key.second), of_op);
    std::ranges::move(of_op, std::back_inserter(findings));
  }
  return findings;
}

void name_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return std::tuple(finding.known(), finding.backend, finding.smallest.op, finding.failure.kind);
  });
  std::set<std::string> taken;
  for (Finding& finding : findings) {
    Hash hash = hash_of(finding);
    do {
      finding.id = fmt::format("{}-{:06x}", finding.smallest.op, hash.value() & 0xFFFFFF);
      hash.add(name(finding.dtype));
    } while (!taken.insert(finding.id).second);
  }
}

}  // namespace opconform::engine
