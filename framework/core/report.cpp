#include "framework/core/report.hpp"

#include <algorithm>
#include <numeric>

namespace opconform {

Counts& Counts::operator+=(const Counts& other) {
  passed += other.passed;
  failed += other.failed;
  known += other.known;
  unsupported += other.unsupported;
  skipped += other.skipped;
  undrawable += other.undrawable;
  not_run += other.not_run;
  elements += other.elements;
  return *this;
}

void Coverage::count_unsupported(const std::string& reason, int64_t cases) {
  // A reason that quotes shapes would otherwise be kept once for each case.
  constexpr size_t most_reasons = 16;
  const bool fits =
      unsupported_reasons.size() < most_reasons || unsupported_reasons.contains(reason);
  unsupported_reasons[fits ? reason : "other reasons"] += cases;
  counts.unsupported += cases;
}

void Coverage::offer_histogram(const std::optional<Histogram>& candidate) {
  const auto samples = [](const std::optional<Histogram>& bins) {
    return bins ? std::reduce(bins->counts.begin(), bins->counts.end()) : 0;
  };
  // Ties fall the same way in whatever order blocks and shards are added.
  if (samples(candidate) > samples(histogram) ||
      (candidate && histogram && samples(candidate) == samples(histogram) &&
       candidate->counts > histogram->counts))
    histogram = candidate;
}

Coverage& Coverage::operator+=(const Coverage& other) {
  Counts rest = other.counts;
  rest.unsupported = 0;
  counts += rest;
  for (const auto& [reason, cases] : other.unsupported_reasons) count_unsupported(reason, cases);
  accuracy += other.accuracy;
  offer_histogram(other.histogram);
  for (const auto& [feature, classes] : other.reach) {
    auto& own = reach[feature];
    for (const auto& [value, cases] : classes) own[value] += cases;
  }
  errors += other.errors;
  return *this;
}

std::vector<std::string> Coverage::never_reached() const {
  std::vector<std::string> missed;
  for (const auto& [feature, classes] : reach) {
    for (const auto& [value, cases] : classes) {
      if (cases == 0) missed.emplace_back(feature).append(" = ").append(value);
    }
  }
  return missed;
}

std::string Coverage::why_idle() const {
  if (unsupported_reasons.empty())
    return counts.undrawable > 0 ? "no case fits --where" : "no case was run";
  const std::string& reason =
      std::ranges::max_element(unsupported_reasons, {}, [](const auto& entry) {
        return entry.second;
      })->first;
  return "unsupported: " + reason.substr(0, reason.find('\n'));
}

RuleOutcome& RuleOutcome::operator+=(const RuleOutcome& other) {
  example = std::max(example, other.example);
  failures += other.failures;
  passes += other.passes;
  return *this;
}

bool RuleOutcome::stale() const {
  return failures == 0 &&
         (example == Example::passes || (example == Example::absent && passes > 0));
}

Counts Report::summary() const {
  Counts total;
  for (const Coverage& cell : coverage) total += cell.counts;
  return total;
}

const BackendSummary& Report::backend_of(const Finding& finding) const {
  return *std::ranges::find(backends, finding.backend, &BackendSummary::name);
}

int64_t Report::new_findings() const {
  return std::ranges::count(findings, false, &Finding::known);
}

bool Report::is_stale(const RuleOutcome& rule) const {
  return rule.stale() && !shard.is_partial() && cut_short.empty();
}

std::vector<const RuleOutcome*> Report::stale_rules() const {
  std::vector<const RuleOutcome*> stale;
  for (const RuleOutcome& rule : rules) {
    if (is_stale(rule)) stale.push_back(&rule);
  }
  return stale;
}

}  // namespace opconform
