#include "framework/engine/merge.hpp"

#include <fmt/format.h>

#include "framework/core/errors.hpp"
#include "framework/core/hash.hpp"
#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "framework/engine/conclude.hpp"
#include "framework/engine/grouping.hpp"
#include "framework/spec/normalize.hpp"

namespace opconform::engine {
namespace {

void add_backend(Hash& hash, const BackendSummary& backend) {
  hash.add(backend.name).add(backend.version);
  for (const std::string& allowance : backend.allowances) hash.add(allowance);
  const std::vector<std::string> parts = split(backend.argument, ',');
  for (const std::string& option : std::span(parts).subspan(std::min<size_t>(1, parts.size()))) {
    if (option.find('/') == std::string::npos && !option.starts_with("device")) hash.add(option);
  }
}

void add_rule(Hash& hash, const KnownRule& rule) {
  hash.add(rule.backend).add(rule.op).add(region_text(rule.conditions));
  for (const Conditions& region : rule.other_regions) hash.add(region_text(region));
  hash.add(rule.message).add(rule.allowance);
  for (const Kind kind : rule.kinds) hash.add(name(kind));
  hash.add(fmt::to_string(rule.max_ulps.value_or(0)))
      .add(rule.example ? fingerprint(*rule.example) : 0);
}

bool same_cell(const Coverage& left, const Coverage& right) {
  return left.backend == right.backend && left.op == right.op && left.dtype == right.dtype;
}

/// Empty if they are shards of one run.
std::string difference(const Report& left, const Report& right) {
  const auto title = [](const BackendSummary& each) { return std::pair(each.name, each.version); };
  const auto place = [](const RuleOutcome& each) { return std::pair(each.rule, each.backend); };
  if (left.shard.count != right.shard.count) return "number of shards";
  if (left.seed != right.seed) return "--seed";
  if (left.cases_per_cell != right.cases_per_cell) return "--cases";
  if (left.where != right.where) return "--where";
  if (left.allow != right.allow || left.strict != right.strict) return "--allow or --strict";
  if (left.gates != right.gates) return "gates";
  if (!std::ranges::equal(left.backends, right.backends, {}, title, title))
    return "backends or their versions";
  if (!std::ranges::equal(left.coverage, right.coverage, same_cell)) return "ops or dtypes";
  if (!std::ranges::equal(left.rules, right.rules, {}, place, place)) return "known rules";
  return left.plan == right.plan ? "" : "known rules, or backends' options or abilities";
}

/// `shards` are in order.
void check_complete(const std::vector<ShardReport>& shards) {
  const ShardReport& first = shards.at(0);
  for (const auto& [path, report] : shards) {
    if (report.plan.empty())
      throw InputError(fmt::format("{} is not a shard: it was not made by run --shard", path));
    if (const std::string what = difference(first.report, report); !what.empty())
      throw InputError(fmt::format("{} and {} are not shards of one run: they differ in {}",
                                   first.path, path, what));
  }
  const int count = first.report.shard.count;
  const auto index = [](const ShardReport& each) { return each.report.shard.index; };
  if (const auto twin = std::ranges::adjacent_find(shards, {}, index); twin != shards.end()) {
    throw InputError(fmt::format("shard {}/{} is repeated: {} and {}", index(*twin), count,
                                 twin->path, twin[1].path));
  }
  constexpr size_t most_named = 20;
  std::vector<int> missing;
  for (int each = 0; each < count && missing.size() < most_named; ++each) {
    if (!std::ranges::binary_search(shards, each + 1, {}, index)) missing.push_back(each + 1);
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("{} of {} shards are missing: {}", count - std::ssize(shards),
                                 count, fmt::join(missing, ", ")));
  }
}

}  // namespace

std::string plan_digest(const Plan& plan, const Report& blank, const Policy& policy) {
  Hash hash;
  hash.add(blank.seed).add(static_cast<uint64_t>(blank.cases_per_cell)).add(plan.blocks.size());
  for (const BackendSummary& backend : blank.backends) add_backend(hash, backend);
  for (const KnownRule& rule : policy.known) add_rule(hash, rule);
  for (const Cell& cell : plan.cells) {
    hash.add(cell.spec.name).add(name(cell.dtype));
    if (cell.support == nullptr) continue;
    const generators::Domain& domain = cell.support->domain;
    hash.add(domain.layouts.strided)
        .add(domain.layouts.misaligned)
        .add(domain.in_place)
        .add(domain.validates);
    for (const generators::Variant& variant : domain.variants)
      hash.add(variant.name).add(fmt::to_string(fmt::join(variant.values, ",")));
  }
  return fmt::format("{:016x}", hash.value());
}

Report merge(const spec::Catalog& catalog, std::vector<ShardReport> shards) {
  std::ranges::stable_sort(shards, {},
                           [](const ShardReport& each) { return each.report.shard.index; });
  check_complete(shards);
  if (shards.size() == 1) return std::move(shards[0].report);
  std::vector<Finding> findings;
  for (auto& [path, report] : shards) {
    for (Finding& finding : report.ungrouped) {
      try {
        spec::normalize(catalog, finding.smallest);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path, error.what()));
      }
      findings.push_back(std::move(finding));
    }
  }
  Report whole = std::move(shards[0].report);
  for (const auto& [path, report] : std::span(shards).subspan(1)) {
    for (size_t i = 0; i < whole.coverage.size(); ++i) whole.coverage[i] += report.coverage[i];
    for (size_t i = 0; i < whole.rules.size(); ++i) whole.rules[i] += report.rules[i];
    if (whole.cut_short.empty() || report.interrupted) whole.cut_short = report.cut_short;
    whole.interrupted |= report.interrupted;
  }
  whole.shard = {};
  whole.ungrouped.clear();
  whole.findings = group_findings(catalog, std::move(findings));
  finish_report(catalog, whole);
  return whole;
}

}  // namespace opconform::engine
