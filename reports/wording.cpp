#include "reports/wording.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/region_text.hpp"
#include "reports/console_finding.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::reports {

bool was_seen_in(const Finding& finding, const Coverage& cell) {
  return finding.smallest.op == cell.op && finding.backend == cell.backend &&
         (finding.dtype == cell.dtype || std::ranges::count(finding.seen_in, cell.dtype) > 0);
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

bool judged_nothing(const Report& report) {
  return report.summary().cases() == 0 && !report.shard.is_partial();
}

bool has_failed(const Report& report) {
  return report.new_findings() > 0 || !report.unmet_gates.empty() || judged_nothing(report) ||
         report.interrupted;
}

std::string headline(const Report& report) {
  const std::string state = report.interrupted ? " (interrupted)" : "";
  if (judged_nothing(report) && report.findings.empty()) return "Nothing was judged" + state;
  const int64_t fresh = report.new_findings();
  std::string text = fresh == 0 ? "No new finding" : counted(fresh, "new finding");
  if (const int64_t known = std::ssize(report.findings) - fresh; known > 0)
    text += fmt::format(", {} known", known);
  if (!report.unmet_gates.empty())
    text += ", " + counted(std::ssize(report.unmet_gates), "unmet gate");
  return text + state;
}

std::vector<std::string> caveats(const Report& report) {
  std::vector<std::string> lines;
  if (report.shard.is_partial()) {
    lines.push_back(fmt::format("This is shard {} of {}: merge them all for the verdict",
                                report.shard.index, report.shard.count));
  }
  if (!report.cut_short.empty()) {
    const int64_t left = report.summary().not_run;
    lines.push_back(fmt::format("Cut short{}: {}",
                                left > 0 ? ", with " + counted(left, "case") + " not run" : "",
                                one_line(report.cut_short)));
  }
  return lines;
}

std::string remark_on(const Finding& finding, const Report& report) {
  if (!finding.shrink.finished) return "the run was interrupted before this case was shrunk";
  int64_t calls = 0;
  std::set<std::string> ops;
  for (const auto& [call, times] : finding.history) {
    calls += times;
    ops.insert(call.op);
  }
  if (calls > 0) {
    return fmt::format("it fails {}after {} of {}, which its case file lists",
                       finding.shrink.confirmed ? "" : "now and then ",
                       counted(calls, "earlier call"), fmt::join(ops, ", "));
  }
  if (finding.shrink.confirmed) return "";
  return report.interrupted
             ? "the run was interrupted before it failed again in a fresh worker"
             : "it passed in a fresh worker, and no earlier calls brought it back: it is flaky";
}

std::string when_text(const Finding& finding) {
  std::string text = region_text(finding.region);
  for (const Conditions& region : finding.other_regions) text += "; or " + region_text(region);
  return text;
}

CellResult result_of(const Coverage& cell, const Report& report, const ConsoleContext& context) {
  CellResult result;
  std::vector<std::string> fresh;
  for (const Finding& finding : report.findings) {
    if (!was_seen_in(finding, cell)) continue;
    result.details += console_finding(finding, report, context) + "\n";
    if (!finding.known())
      fresh.push_back(fmt::format("{} {}", name(finding.failure.kind), finding.id));
  }
  const Counts& counts = cell.counts;
  if (counts.failed > 0 || !fresh.empty()) {
    result.state = CellResult::State::failed;
    result.message = fmt::format("{} of {} failed: {}", counts.failed,
                                 counted(counts.cases(), "case"), fmt::join(fresh, ", "));
  } else if (counts.cases() == 0) {
    result.state = CellResult::State::skipped;
    result.message = cell.why_idle();
  } else {
    result.message = fmt::format("{} passed, {} known, {} unsupported", counts.passed, counts.known,
                                 counts.unsupported);
  }
  return result;
}

}  // namespace opconform::reports
