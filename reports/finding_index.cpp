#include "reports/finding_index.hpp"

#include <algorithm>

#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

std::string brief_region(const Finding& finding) {
  constexpr size_t widest = 110;
  if (!finding.shrink.finished) return "not shrunk";
  const std::string when =
      finding.replayed_from.empty() ? when_text(finding) : finding.replayed_from;
  if (when.size() > widest) return when.substr(0, when.rfind(' ', widest)) + " ...";
  return when.empty() ? "any call" : when;
}

}  // namespace

std::vector<FindingGroup> groups_of_new_findings(const Report& report) {
  std::vector<FindingGroup> groups;
  for (const Finding& finding : report.findings) {
    if (finding.known()) continue;
    const auto group = std::ranges::find_if(
        groups, [&](const FindingGroup& each) { return each.first->id == finding.like; });
    if (group == groups.end()) {
      groups.push_back({&finding});
    } else {
      group->others.push_back(&finding);
    }
  }
  std::ranges::stable_sort(groups, {},
                           [](const FindingGroup& each) { return each.first->failure.kind; });
  return groups;
}

std::string index_of_findings(const Report& report) {
  constexpr int64_t few = 2;
  if (report.new_findings() <= few) return "";
  std::vector<std::vector<std::string>> rows;
  for (const auto& [first, others] : groups_of_new_findings(report)) {
    std::string when = brief_region(*first);
    for (const Finding* other : others)
      when += (other == others.front() ? "; likewise " : ", ") + other->smallest.op;
    rows.push_back({first->id, std::string(name(first->failure.kind)), when});
  }
  return table(rows, 3, "  ") + "\n";
}

}  // namespace opconform::reports
