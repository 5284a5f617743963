#include "reports/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reports/console_finding.hpp"
#include "reports/finding_index.hpp"
#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

/// So many backticks that `text` cannot close them.
std::string ticks_around(const std::string& text, size_t least) {
  std::string ticks(least, '`');
  while (text.find(ticks) != std::string::npos) ticks += ticks;
  return ticks;
}

std::string shortened(std::string_view text, size_t most) {
  return printable(text.substr(0, most)) + (text.size() > most ? "..." : "");
}

/// Only in a code span does GitHub make no link, mention or emoji of a word.
std::string code(std::string_view given) {
  if (given.empty()) return "";
  std::string text = shortened(given, 400);
  std::ranges::replace(text, '\n', ' ');
  const std::string ticks = ticks_around(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", ticks, ticks.size() > 1 ? " " : "", text);
}

std::string code_block(std::string_view given) {
  const std::string text = shortened(given, 8000);
  return fmt::format("{0}text\n{1}{2}{0}\n\n", ticks_around(text, 3), text,
                     text.ends_with('\n') ? "" : "\n");
}

std::string row(const std::vector<std::string>& cells) {
  std::string text = "|";
  for (const std::string& cell : cells) {
    text += ' ';
    for (const char letter : cell) text += letter == '|' ? "\\|" : std::string(1, letter);
    text += " |";
  }
  return text + "\n";
}

std::string table_head(const std::vector<std::string>& titles) {
  return row(titles) + row(std::vector<std::string>(titles.size(), "---"));
}

std::string folded(const std::string& title) {
  return fmt::format("<details><summary>{}</summary>\n\n", title);
}
constexpr const char* end_of_fold = "\n</details>\n\n";

class Summary {
 public:
  explicit Summary(std::string start) : text_(std::move(start)) {}

  /// Nothing if there are no entries. Those that do not fit are left out whole.
  void add(const std::string& opening, const std::vector<std::string>& entries,
           const std::string& closing = "\n") {
    if (entries.empty()) return;
    constexpr size_t room_for_frames = 4096;
    text_ += opening;
    for (const std::string& entry : entries) {
      if (text_.size() + entry.size() + room_for_frames <= most_markdown_bytes) {
        text_ += entry;
      } else {
        ++left_out_;
      }
    }
    text_ += closing;
  }

  std::string finish() const {
    if (left_out_ == 0) return text_;
    return text_ + fmt::format("Left out for want of room: {}. `report.html` has everything.\n",
                               counted(left_out_, "item"));
  }

 private:
  std::string text_;
  int64_t left_out_ = 0;
};

std::string backend_row(const Report& report, const BackendSummary& backend) {
  Counts counts;
  std::set<std::string> ops;
  for (const Coverage& cell : report.coverage) {
    if (cell.backend != backend.name) continue;
    counts += cell.counts;
    if (cell.counts.cases() > 0) ops.insert(cell.op);
  }
  std::vector<std::string> allowed = backend.allowances;
  allowed.insert(allowed.end(), report.allow.begin(), report.allow.end());
  return row({code(backend_title(backend)), fmt::to_string(ops.size()),
              fmt::to_string(counts.cases()), fmt::to_string(counts.failed),
              fmt::to_string(counts.known), fmt::to_string(counts.unsupported),
              code(fmt::to_string(fmt::join(allowed, ", ")))});
}

std::string finding_row(const Finding& finding, const std::vector<const Finding*>& alike) {
  std::string ids = code(finding.id);
  int64_t failures = finding.failures;
  for (const Finding* other : alike) {
    ids += ", " + code(other->id);
    failures += other->failures;
  }
  return row({ids, code(finding.backend), std::string(name(finding.failure.kind)),
              code(finding.known() ? finding.reason : when_text(finding)),
              fmt::to_string(failures)});
}

std::vector<std::string> warnings(const Report& report) {
  std::vector<std::string> items;
  for (const std::string& caveat : caveats(report))
    items.push_back(fmt::format("- **Incomplete:** {}\n", code(caveat)));
  for (const UnmetGate& gate : report.unmet_gates)
    items.push_back(
        fmt::format("- **Unmet gate** on {}: {}\n", code(gate.backend), code(gate.message)));
  for (const RuleOutcome* rule : report.stale_rules()) {
    items.push_back(fmt::format("- **Stale rule** on {}: {}, {}\n", code(rule->backend),
                                code(rule->origin), code(rule->reason)));
  }
  return items;
}

}  // namespace

std::string markdown_report(const Report& report, const ConsoleContext& context) {
  std::vector<std::string> backends;
  for (const BackendSummary& backend : report.backends)
    backends.push_back(backend_row(report, backend));
  std::vector<std::string> fresh;
  std::vector<std::string> details;
  std::vector<std::string> known;
  for (const auto& [first, others] : groups_of_new_findings(report)) {
    fresh.push_back(finding_row(*first, others));
    details.push_back(code_block(console_finding(*first, report, context)));
    for (const Finding* other : others)
      details.push_back(code_block(console_finding(*other, report, context)));
  }
  for (const Finding& finding : report.findings) {
    if (finding.known()) known.push_back(finding_row(finding, {}));
  }

  Summary summary(fmt::format("## {} opconform: {}\n\nSeed {}; {} judged.\n\n",
                              has_failed(report) ? "❌" : "✅", headline(report), report.seed,
                              counted(report.summary().cases(), "case")));
  summary.add(table_head({"Backend", "Ops", "Cases", "Failed", "Known", "Unsupported", "Allowed"}),
              backends);
  summary.add("", warnings(report));
  summary.add("### New findings\n\n" + table_head({"Finding", "Backend", "Kind", "When", "Cases"}),
              fresh);
  summary.add(folded("Their smallest cases"), details, end_of_fold);
  summary.add(folded(counted(std::ssize(known), "known finding")) +
                  table_head({"Finding", "Backend", "Kind", "Reason", "Cases"}),
              known, end_of_fold);
  return summary.finish();
}

}  // namespace opconform::reports
