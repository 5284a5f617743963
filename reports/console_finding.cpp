#include "reports/console_finding.hpp"

#include <fmt/format.h>

#include "framework/core/names.hpp"
#include "framework/core/region_text.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

constexpr size_t margin = 11;

/// Further lines of `text` are indented too, so that none can pose as a line of ours.
std::string line(std::string_view label, std::string_view text) {
  if (text.empty()) return "";
  while (text.ends_with('\n')) text.remove_suffix(1);
  return fmt::format("  {:<{}}{}\n", label, margin - 2,
                     fmt::join(split(text, '\n'), "\n" + std::string(margin, ' ')));
}

std::string mismatch_table(const Failure& failure) {
  if (failure.mismatches.empty()) return "";
  std::vector<std::vector<std::string>> rows{{"index  ", "expected", "got", "allowed"}};
  for (const Mismatch& each : failure.mismatches) {
    const std::string output = each.output > 0 ? fmt::format("output {} ", each.output) : "";
    rows.push_back({output + to_text(each.index), each.expected, each.got, each.allowed});
  }
  rows.back().push_back(fmt::format("{} of {} elements {}", failure.wrong_elements,
                                    failure.output_elements,
                                    failure.wrong_elements == 1 ? "differs" : "differ"));
  return table(rows, 5, "  ");
}

std::string histogram_line(const Histogram& histogram) {
  std::vector<std::string> ratios;
  // Neighbouring bins are joined, to fit one line.
  const size_t joined = (histogram.counts.size() + 9) / 10;
  for (size_t first = 0; first < histogram.counts.size(); first += joined) {
    double seen = 0;
    double expected = 0;
    for (size_t bin = first; bin < std::min(first + joined, histogram.counts.size()); ++bin) {
      seen += static_cast<double>(histogram.counts[bin]);
      expected += histogram.expected[bin];
    }
    ratios.push_back(expected > 0 ? fmt::format("{:.3f}", seen / expected) : "-");
  }
  return line("bins", fmt::format("{}  (seen over expected)", fmt::join(ratios, " ")));
}

std::string symptom_lines(const Finding& finding) {
  const Failure& failure = finding.failure;
  std::string text = line("what", failure.message) + mismatch_table(failure);
  if (failure.histogram) text += histogram_line(*failure.histogram);
  text += line("log", failure.log);
  if (!failure.allowance.empty()) text += line("passes", "with --allow " + failure.allowance);
  for (const Control& control : finding.controls)
    text += line("control", control.name + ": " + control.outcome);
  return text;
}

std::string region_lines(const Finding& finding) {
  const auto region_line = [](std::string_view label, const Conditions& region) {
    return line(label, region.empty() ? "any call" : wrapped(region_text(region), margin));
  };
  std::string text = region_line("when", finding.region);
  if (const auto [tried, failed] = finding.inside; tried > 0) {
    const Trials& outside = finding.outside;
    text += line("", fmt::format("failed {} of {} inside{}", failed, tried,
                                 outside.tried > 0 ? fmt::format(", {} of {} outside",
                                                                 outside.failed, outside.tried)
                                                   : ""));
  }
  for (const Conditions& region : finding.other_regions) text += region_line("or", region);
  std::vector<std::string_view> kinds;
  for (const Kind kind : finding.other_kinds) kinds.push_back(name(kind));
  return text + line("any", wrapped(fmt::to_string(fmt::join(finding.indifferent, ", ")), margin)) +
         line("also as", fmt::to_string(fmt::join(kinds, ", "))) + line("like", finding.like);
}

std::string origin_lines(const Finding& finding) {
  if (finding.failures == 0 && finding.known()) return line("seen", "only in the rule's example");
  std::vector<std::string_view> dtypes;
  for (const DType dtype : finding.seen_in) dtypes.push_back(name(dtype));
  const std::string where =
      finding.failures == 0 ? "only in the survey" : "in " + counted(finding.failures, "case");
  std::string text =
      line("seen", wrapped(fmt::format("{}, of {}", where, fmt::join(dtypes, ", ")), margin));
  if (finding.known() || finding.shrink.evaluations == 0) return text;
  const std::string& from = finding.shrink.from;
  return text + line("shrunk", fmt::format("{}in {} runs", from.empty() ? "" : "from " + from + " ",
                                           finding.shrink.evaluations));
}

}  // namespace

std::string replay_command(const Finding& finding, const Report& report,
                           const ConsoleContext& context) {
  std::string file =
      context.folder ? (*context.folder / finding.case_file()).string() : finding.replayed_from;
  if (file.starts_with('-')) file.insert(0, "./");
  std::string command =
      fmt::format("{} replay {} --backend {}", pasted_word(context.program), pasted_word(file),
                  pasted_word(report.backend_of(finding).argument));
  for (const std::string& allowance : report.allow) command += " --allow " + pasted_word(allowance);
  return report.strict ? command + " --strict" : command;
}

std::string backend_title(const BackendSummary& backend) {
  return one_line(fmt::format("{}{}{} ({})", backend.name, backend.version.empty() ? "" : " ",
                              backend.version, backend.device));
}

std::string console_finding(const Finding& finding, const Report& report,
                            const ConsoleContext& context) {
  const Failure& failure = finding.failure;
  std::string text =
      fmt::format("{} {}  {}  on {}\n", finding.known() ? "KNOWN" : "FAIL", name(failure.kind),
                  one_line(finding.smallest.op), backend_title(report.backend_of(finding)));
  text += line("id", finding.id) + line("file", finding.replayed_from) + line("case", finding.call);
  // A long run has many known findings, and they are no news.
  const bool in_full = !finding.known() || !finding.replayed_from.empty();
  if (in_full) text += symptom_lines(finding);
  if (finding.has_region()) text += region_lines(finding) + origin_lines(finding);
  text += line("note", wrapped(remark_on(finding, report), margin));
  text += line("reason", wrapped(finding.reason, margin));
  return in_full ? text + line("replay", replay_command(finding, report, context)) : text;
}

}  // namespace opconform::reports
