#include "reports/console.hpp"

#include <fmt/format.h>

#include "reports/console_finding.hpp"
#include "reports/finding_index.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

constexpr size_t most_listed = 6;

/// One op's cells together.
struct OpRow {
  Coverage total;
  int judged_dtypes = 0;
  const Coverage* worst =
      nullptr;  ///< The cell that came nearest to its limit, or furthest past it.
};

std::vector<OpRow> rows_of(const Report& report, const std::string& backend) {
  std::map<std::string, OpRow> rows;
  for (const Coverage& cell : report.coverage) {
    if (cell.backend != backend) continue;
    OpRow& row = rows[cell.op];
    row.total.op = cell.op;
    row.total += cell;
    row.judged_dtypes += cell.counts.cases() > 0 ? 1 : 0;
    if (cell.accuracy.worst_share > (row.worst ? row.worst->accuracy.worst_share : 0))
      row.worst = &cell;
  }
  std::vector<OpRow> list;
  list.reserve(rows.size());
  for (auto& entry : rows) list.push_back(std::move(entry.second));
  return list;
}

std::string count_text(int64_t count) { return count == 0 ? "-" : fmt::to_string(count); }

std::string coverage_table(const std::vector<OpRow>& ops) {
  std::vector<std::vector<std::string>> rows{{"op", "dtypes", "cases", "failed", "known",
                                              "unsupported", "unjudged", "worst ULP", "of limit",
                                              "in"}};
  for (const OpRow& op : ops) {
    const Counts& counts = op.total.counts;
    if (counts.cases() == 0) continue;
    const double unjudged = op.total.accuracy.unjudged_share();
    rows.push_back({op.total.op, count_text(op.judged_dtypes), count_text(counts.cases()),
                    count_text(counts.failed), count_text(counts.known),
                    count_text(counts.unsupported),
                    unjudged > 0 ? fmt::format("{:.1f}%", 100 * unjudged) : "-"});
    if (op.worst == nullptr) continue;
    const Accuracy& accuracy = op.worst->accuracy;
    rows.back().insert(rows.back().end(), {fmt::format("{:.3g}", accuracy.worst_ulps),
                                           fmt::format("{:.2g}", accuracy.worst_share),
                                           std::string(name(op.worst->dtype))});
  }
  return rows.size() > 1 ? table(rows, 1, "  ") : "";
}

std::string list_line(std::string_view label, std::vector<std::string> items,
                      size_t most = SIZE_MAX) {
  if (items.empty()) return "";
  if (items.size() > most) {
    const size_t rest = items.size() - most;
    items.resize(most);
    items.push_back(fmt::format("and {} more", rest));
  }
  return fmt::format("  {}\n", wrapped(fmt::format("{}: {}", label, fmt::join(items, ", ")), 4));
}

std::string unsupported_lines(const std::vector<OpRow>& ops) {
  std::map<std::string, int64_t> reasons;
  for (const OpRow& op : ops) {
    for (const auto& [reason, cases] : op.total.unsupported_reasons) reasons[reason] += cases;
  }
  std::vector<std::pair<std::string, int64_t>> commonest(reasons.begin(), reasons.end());
  std::ranges::stable_sort(commonest, std::greater(), &std::pair<std::string, int64_t>::second);
  commonest.resize(std::min(commonest.size(), most_listed));
  std::string text;
  for (const auto& [reason, cases] : commonest) {
    text += fmt::format("  unsupported, {}: {:.120}\n", counted(cases, "case"),
                        reason.substr(0, reason.find('\n')));
  }
  return text;
}

/// What no dtype of an op reached. A class that many ops missed is said once.
std::string unreached_lines(const std::vector<OpRow>& ops) {
  std::map<std::string, std::vector<std::string>> missed;
  for (const OpRow& op : ops) {
    if (op.total.counts.cases() == 0) continue;
    for (const std::string& each : op.total.never_reached()) missed[each].push_back(op.total.op);
  }
  std::vector<std::string> items;
  for (const auto& [feature, names] : missed) {
    items.push_back(fmt::format("{} ({})", feature,
                                names.size() > 2 ? counted(std::ssize(names), "op")
                                                 : fmt::to_string(fmt::join(names, ", "))));
  }
  return list_line("never reached", items, 2 * most_listed);
}

std::string backend_section(const Report& report, const BackendSummary& backend) {
  const std::vector<OpRow> ops = rows_of(report, backend.name);
  std::vector<std::string> idle;
  for (const OpRow& op : ops) {
    if (op.total.counts.cases() == 0) idle.push_back(op.total.op);
  }
  std::vector<std::string> allowances = backend.allowances;
  allowances.insert(allowances.end(), report.allow.begin(), report.allow.end());
  std::vector<std::string> unchecked;
  unchecked.reserve(backend.checks_not_applied.size());
  for (const auto& [check, reason] : backend.checks_not_applied)
    unchecked.push_back(fmt::format("{} ({})", check, reason));
  return backend_title(backend) + "\n" + coverage_table(ops) +
         list_line("not judged", idle, 4 * most_listed) + unsupported_lines(ops) +
         unreached_lines(ops) +
         list_line("declared, but not in the catalog", backend.unknown_ops, most_listed) +
         list_line("allowed", allowances) + list_line("not checked", unchecked) + "\n";
}

std::string gate_lines(const Report& report) {
  std::string text;
  for (const RuleOutcome* rule : report.stale_rules()) {
    text += fmt::format("STALE {}  on {}\n  {}\n", one_line(rule->op), one_line(rule->backend),
                        wrapped(fmt::format("{}: {}. Its reason was: {}", rule->origin,
                                            rule->example == RuleOutcome::Example::passes
                                                ? "its example passes, and no drawn case failed"
                                                : counted(rule->passes, "case") +
                                                      " inside it passed, and none failed",
                                            rule->reason),
                                2));
  }
  for (const UnmetGate& gate : report.unmet_gates)
    text += fmt::format("UNMET {}  on {}\n  {}\n", one_line(gate.gate), one_line(gate.backend),
                        wrapped(gate.message, 2));
  return text.empty() ? text : text + "\n";
}

std::string summary_lines(const Report& report, const ConsoleContext& context) {
  const Counts counts = report.summary();
  std::string text = fmt::format(
      "{} cases in {:.1f} s: {} passed, {} failed, {} known; {} unsupported", counts.cases(),
      context.seconds, counts.passed, counts.failed, counts.known, counts.unsupported);
  if (counts.skipped > 0)
    text += fmt::format("; {} skipped around crashes and hangs", counts.skipped);
  if (counts.undrawable > 0)
    text +=
        fmt::format("; {} not drawn, as none fits both --where and the memory", counts.undrawable);
  for (const std::string& caveat : caveats(report)) text += "\n" + caveat;
  const int64_t fresh = report.new_findings();
  text += counts.cases() == 0 && fresh == 0
              ? "\nnothing was judged"
              : fmt::format("\n{}, {} known", counted(fresh, "new finding"),
                            std::ssize(report.findings) - fresh);
  if (!report.unmet_gates.empty())
    text += ", " + counted(std::ssize(report.unmet_gates), "unmet gate");
  if (context.folder) text += "; report in " + one_line((*context.folder / "report.json").string());
  return text + "\n";
}

}  // namespace

std::string console_report(const Report& report, const ConsoleContext& context) {
  std::string text;
  for (const BackendSummary& backend : report.backends) text += backend_section(report, backend);
  for (const bool known : {true, false}) {
    for (const Finding& finding : report.findings) {
      if (finding.known() == known) text += console_finding(finding, report, context) + "\n";
    }
  }
  return printable(text + gate_lines(report) + index_of_findings(report) +
                   summary_lines(report, context));
}

}  // namespace opconform::reports
