#include "reports/wording.hpp"

#include <fmt/format.h>

#include "framework/core/region_text.hpp"
#include "reports/console_finding.hpp"
#include "reports/json_field.hpp"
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
  return report.new_findings() > 0 || !report.unmet_gates.empty() || judged_nothing(report);
}

std::string headline(const Report& report) {
  if (judged_nothing(report) && report.findings.empty()) return "Nothing was judged";
  const int64_t fresh = report.new_findings();
  std::string text = fresh == 0 ? "No new finding" : counted(fresh, "new finding");
  if (const int64_t known = std::ssize(report.findings) - fresh; known > 0)
    text += fmt::format(", {} known", known);
  if (!report.unmet_gates.empty())
    text += ", " + counted(std::ssize(report.unmet_gates), "unmet gate");
  return text;
}

std::vector<std::string> caveats(const Report& report) {
  std::vector<std::string> lines;
  if (report.shard.is_partial()) {
    lines.push_back(fmt::format("This is shard {} of {}: merge them all for the verdict",
                                report.shard.index, report.shard.count));
  }
  if (!report.cut_short.empty()) {
    lines.push_back(fmt::format("Cut short, with {} not run: {}",
                                counted(report.summary().not_run, "case"), report.cut_short));
  }
  return lines;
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

std::string document_text(std::string_view text) {
  const std::string quoted =
      Json(printable(text)).dump(-1, ' ', false, Json::error_handler_t::replace);
  auto valid = Json::parse(quoted).get<std::string>();
  // XML has no U+FFFE or U+FFFF; they become U+FFFD, as broken bytes do.
  for (size_t at = 0; (at = valid.find("\xEF\xBF", at)) != std::string::npos; at += 3) {
    if (valid[at + 2] == '\xBE' || valid[at + 2] == '\xBF') valid[at + 2] = '\xBD';
  }
  return valid;
}

}  // namespace opconform::reports
