#include "reports/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/core/region_text.hpp"
#include "reports/console_finding.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

using Type = Change::Type;

struct Share {
  int64_t part;
  int64_t whole;

  double value() const { return static_cast<double>(part) / static_cast<double>(whole); }
};

/// By more than five standard errors, which other seeds give once in millions of times.
bool clearly_rose(Share before, Share after) {
  if (before.whole == 0 || after.whole == 0) return false;
  const double pooled = Share{before.part + after.part, before.whole + after.whole}.value();
  const double weight = Share{1, before.whole}.value() + Share{1, after.whole}.value();
  return after.value() - before.value() > 5 * std::sqrt(pooled * (1 - pooled) * weight);
}

Share unsupported_share(const Counts& counts) {
  return {counts.unsupported, counts.unsupported + counts.cases() + counts.skipped};
}

Share failing(const Counts& counts) { return {counts.failed + counts.known, counts.cases()}; }

bool supports_less(const Counts& before, const Counts& after) {
  return before.cases() > 0 && after.unsupported > 0 &&
         (after.cases() == 0 || clearly_rose(unsupported_share(before), unsupported_share(after)));
}

/// Whether clearly more cases are past some error of 1 ULP or more.
bool errors_shifted_up(const ErrorProfile& before, const ErrorProfile& after) {
  const auto past = [](const ErrorProfile& errors, size_t bin) {
    const auto& cases = errors.cases_by_ulps;
    return Share{std::reduce(cases.begin() + bin, cases.end()),
                 std::reduce(cases.begin(), cases.end())};
  };
  constexpr size_t first_past_one_ulp = 3;
  for (size_t bin = first_past_one_ulp; bin < ErrorProfile::error_bins; ++bin) {
    if (clearly_rose(past(before, bin), past(after, bin))) return true;
  }
  return false;
}

/// Other seeds may shrink one cause to another case, and so to another id. `left` may have taken in
/// `right` as one more symptom.
bool same_cause(const Finding& left, const Finding& right) {
  if (left.smallest.op != right.smallest.op) return false;
  if (left.known() && right.known() && left.reason == right.reason) return true;
  return (left.failure.kind == right.failure.kind ||
          std::ranges::count(left.other_kinds, right.failure.kind) > 0) &&
         (left.id == right.id || left.smallest == right.smallest ||
          (std::ranges::is_permutation(left.region, right.region) &&
           (!left.region.empty() || left.dtype == right.dtype)));
}

bool drew_the_same(const Report& before, const Report& after) {
  return before.seed == after.seed && before.where == after.where &&
         before.cases_per_cell == after.cases_per_cell;
}

/// One backend's part of a report.
struct Side {
  Side(const Report& report, const std::string& backend) {
    for (const Coverage& cell : report.coverage) {
      if (cell.backend == backend) cells[{cell.op, cell.dtype}] = &cell;
    }
    for (const Finding& finding : report.findings) {
      if (finding.backend == backend) findings.push_back(&finding);
    }
  }

  const Coverage* cell(const std::string& op, DType dtype) const {
    const auto found = cells.find({op, dtype});
    return found == cells.end() ? nullptr : found->second;
  }
  bool has(const Finding& finding) const {
    return std::ranges::any_of(findings,
                               [&](const Finding* own) { return same_cause(*own, finding); });
  }

  std::map<std::pair<std::string, DType>, const Coverage*> cells;
  std::vector<const Finding*> findings;
};

class BackendComparison {
 public:
  BackendComparison(Diff& diff, std::string backend, Side before, Side after, bool same_draws)
      : diff_(diff),
        backend_(std::move(backend)),
        before_(std::move(before)),
        after_(std::move(after)),
        same_draws_(same_draws) {}

  void run() {
    for (const Finding* finding : after_.findings) {
      if (!before_.has(*finding)) add(type_of_new(*finding), *finding);
    }
    for (const Finding* finding : before_.findings) {
      if (!after_.has(*finding)) add(is_fixed(*finding) ? Type::fixed : Type::not_seen, *finding);
    }
    int64_t left_out = 0;
    for (const auto& [key, cell] : before_.cells) {
      const Coverage* now = after_.cell(key.first, key.second);
      if (now != nullptr && unsupported_share(now->counts).whole > 0) {
        compare_cells(*cell, *now);
      } else if (cell->counts.cases() > 0) {
        ++left_out;
      }
    }
    if (left_out > 0) {
      diff_.notes.push_back(fmt::format("{}: the new run left out {} that the old one judged",
                                        backend_, counted(left_out, "cell")));
    }
  }

 private:
  void add(Type type, const Finding& finding) {
    const std::string when = region_text(finding.region);
    diff_.changes.push_back({type, backend_, finding.id,
                             fmt::format("{}, {}", name(finding.failure.kind),
                                         when.empty() ? finding.call : "when " + when)});
  }

  /// The dtypes of one op that changed alike share a line.
  void add(Type type, const Coverage& cell, const std::string& detail) {
    auto& changes = diff_.changes;
    const auto alike = std::ranges::find_if(changes, [&](const Change& each) {
      return std::tie(each.type, each.backend, each.subject, each.detail) ==
             std::tie(type, backend_, cell.op, detail);
    });
    (alike != changes.end() ? *alike : changes.emplace_back(type, backend_, cell.op, detail))
        .dtypes.push_back(name(cell.dtype));
  }

  /// Other cases meet other corners of an old cause, and explain it in other words.
  Type type_of_new(const Finding& finding) const {
    if (finding.known()) return Type::newly_known;
    const bool had_its_like = std::ranges::any_of(before_.findings, [&](const Finding* old) {
      return old->smallest.op == finding.smallest.op && old->failure.kind == finding.failure.kind;
    });
    const Coverage* was = before_.cell(finding.smallest.op, finding.dtype);
    const Coverage* now = after_.cell(finding.smallest.op, finding.dtype);
    const bool fails_more = was && now && clearly_rose(failing(was->counts), failing(now->counts));
    return had_its_like && !same_draws_ && !fails_more ? Type::perhaps_old : Type::new_finding;
  }

  /// Absence proves a fix only if the new run had the same cases, or so many like them.
  bool is_fixed(const Finding& finding) const {
    const Coverage* was = before_.cell(finding.smallest.op, finding.dtype);
    const Coverage* now = after_.cell(finding.smallest.op, finding.dtype);
    if (was == nullptr || now == nullptr || now->counts.cases() == 0 ||
        supports_less(was->counts, now->counts))
      return false;
    return (same_draws_ && now->counts.not_run == 0) ||
           clearly_rose(failing(now->counts), failing(was->counts));
  }

  bool is_less_accurate(const Coverage& from, const Coverage& to) const {
    // On other inputs the worst error of a sum differs widely, and says nothing.
    const bool same_inputs = same_draws_ && from.counts.cases() == to.counts.cases() &&
                             from.counts.elements == to.counts.elements;
    return (same_inputs && to.accuracy.worst_ulps > 1.5 * from.accuracy.worst_ulps + 0.5) ||
           errors_shifted_up(from.errors, to.errors);
  }

  void compare_cells(const Coverage& was, const Coverage& now) {
    if (was.counts.cases() > 0) ++diff_.compared_cells;
    if (supports_less(was.counts, now.counts)) {
      return add(Type::lost_support, now,
                 now.counts.cases() == 0
                     ? now.why_idle()
                     : fmt::format("unsupported cases rose from {:.0f}% to {:.0f}%",
                                   100 * unsupported_share(was.counts).value(),
                                   100 * unsupported_share(now.counts).value()));
    }
    if (supports_less(now.counts, was.counts)) return add(Type::gained_support, now, "");

    const bool was_clean = was.counts.cases() > 0 && was.counts.failed + was.counts.known == 0;
    const bool fails_now = now.counts.failed > 0 &&
                           (same_draws_ || clearly_rose(failing(was.counts), failing(now.counts)));
    for (const Finding* finding : after_.findings) {
      if (was_clean && fails_now && !finding->known() && was_seen_in(*finding, now) &&
          before_.has(*finding))
        add(Type::spread, now, finding->id + " fails here too");
    }
    // Where one run has failures and the other none, the finding says it better.
    if (was_clean != (now.counts.failed + now.counts.known == 0)) return;
    const std::string errors = fmt::format("the worst error was {:.3g} ULP, and is {:.3g}",
                                           was.accuracy.worst_ulps, now.accuracy.worst_ulps);
    if (is_less_accurate(was, now)) return add(Type::less_accurate, now, errors);
    if (is_less_accurate(now, was)) add(Type::more_accurate, now, errors);
  }

  Diff& diff_;
  std::string backend_;
  Side before_;
  Side after_;
  bool same_draws_;
};

const BackendSummary* partner(const BackendSummary& backend, const Report& own,
                              const Report& other) {
  if (own.backends.size() == 1 && other.backends.size() == 1) return other.backends.data();
  const auto found = std::ranges::find(other.backends, backend.name, &BackendSummary::name);
  return found == other.backends.end() ? nullptr : &*found;
}

void note_settings(Diff& diff, const Report& before, const Report& after) {
  if (!drew_the_same(before, after))
    diff.notes.emplace_back("the runs drew different cases, so a rare fault may show in only one");
  if (before.allow != after.allow || before.strict != after.strict)
    diff.notes.emplace_back("the runs differ in --allow or --strict");
  if (!before.cut_short.empty())
    diff.notes.push_back("the old run was cut short: " + before.cut_short);
  if (!after.cut_short.empty())
    diff.notes.push_back("the new run was cut short: " + after.cut_short);
  for (const BackendSummary& backend : before.backends) {
    const BackendSummary* now = partner(backend, before, after);
    if (now == nullptr) {
      diff.notes.push_back(backend.name + " is only in the old run");
      continue;
    }
    if (backend_title(backend) != backend_title(*now))
      diff.notes.push_back(
          fmt::format("{} is now {}", backend_title(backend), backend_title(*now)));
    if (backend.allowances != now->allowances)
      diff.notes.push_back(now->name + " declares other allowances");
  }
}

}  // namespace

int64_t Diff::regressions() const { return std::ranges::count_if(changes, &Change::is_regression); }

Diff compare(const Report& before, const Report& after) {
  Diff diff;
  note_settings(diff, before, after);
  for (const BackendSummary& backend : after.backends) {
    const BackendSummary* was = partner(backend, after, before);
    if (was == nullptr) diff.notes.push_back(backend.name + " is only in the new run");
    BackendComparison(diff, backend.name, was ? Side(before, was->name) : Side(Report(), ""),
                      Side(after, backend.name), drew_the_same(before, after))
        .run();
  }
  std::ranges::stable_sort(diff.changes, {}, &Change::type);
  return diff;
}

}  // namespace opconform::reports
