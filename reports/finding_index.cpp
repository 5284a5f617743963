#include "reports/finding_index.hpp"

#include <fmt/format.h>

#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

struct Entry {
  const Finding* first;
  std::vector<std::string> other_ops;
};

bool fail_alike(const Finding& a, const Finding& b) {
  // Each op numbers its own rules, and only the message says what a number stands for.
  const bool same_rule =
      a.failure.kind != Kind::accepts_invalid || a.failure.message == b.failure.message;
  return a.backend == b.backend && a.failure.kind == b.failure.kind && a.wording == b.wording &&
         same_rule && a.smallest.op != b.smallest.op && a.has_region() && b.has_region() &&
         std::ranges::is_permutation(a.region, b.region) && a.other_regions == b.other_regions;
}

std::vector<Entry> entries_of(const Report& report) {
  std::vector<Entry> entries;
  for (const Finding& finding : report.findings) {
    if (finding.known()) continue;
    const auto alike = std::ranges::find_if(
        entries, [&](const Entry& entry) { return fail_alike(*entry.first, finding); });
    if (alike == entries.end()) {
      entries.push_back({&finding});
    } else {
      alike->other_ops.push_back(finding.smallest.op);
    }
  }
  return entries;
}

std::string brief_region(const Finding& finding) {
  constexpr size_t widest = 110;
  if (!finding.shrink.finished) return "not shrunk";
  const std::string when =
      finding.replayed_from.empty() ? when_text(finding) : finding.replayed_from;
  if (when.size() > widest) return when.substr(0, when.rfind(' ', widest)) + " ...";
  return when.empty() ? "any call" : when;
}

}  // namespace

std::string index_of_findings(const Report& report) {
  constexpr int64_t few = 2;
  if (report.new_findings() <= few) return "";
  std::vector<std::vector<std::string>> rows;
  for (const auto& [first, other_ops] : entries_of(report)) {
    std::string when = brief_region(*first);
    if (!other_ops.empty()) when += fmt::format("; likewise {}", fmt::join(other_ops, ", "));
    rows.push_back({first->id, std::string(name(first->failure.kind)), when});
  }
  return table(rows, 3, "  ") + "\n";
}

}  // namespace opconform::reports
