#include "reports/audit_text.hpp"

#include <fmt/format.h>

#include "reports/terminal_text.hpp"
#include "reports/wording.hpp"

namespace opconform::reports {
namespace {

/// With more ops than this, only what deserves a look is shown.
constexpr size_t most_ops_in_full = 20;
constexpr double notable_unjudged_share = 0.25;

struct FaultTally {
  bool ever_mattered = false;
  int64_t unnoticed = 0;
  std::vector<std::string_view> passed_in;
  std::string tolerated;
};

struct OpTally {
  Accuracy accuracy;
  int64_t caught = 0;
  int64_t survived = 0;
  std::map<std::string, FaultTally> faults;

  void add(const AuditedCell& cell) {
    accuracy += cell.accuracy;
    for (const AuditedFault& fault : cell.faults) {
      caught += fault.caught ? 1 : 0;
      survived += fault.survived() ? 1 : 0;
      FaultTally& tally = faults[fault.name];
      tally.ever_mattered = tally.ever_mattered || !fault.equivalent();
      if (fault.caught || fault.equivalent()) continue;
      tally.unnoticed += fault.unnoticed;
      tally.passed_in.push_back(name(cell.dtype));
      tally.tolerated = fault.tolerated;
    }
  }
};

using OpTallies = std::map<std::string, OpTally>;
using OpsByFault = std::map<std::string, std::vector<std::string>>;

std::string op_table(const OpTallies& ops, bool in_full) {
  std::vector<std::vector<std::string>> rows{{"op", "caught", "survived", "unjudged"}};
  for (const auto& [op, tally] : ops) {
    const double unjudged = tally.accuracy.unjudged_share();
    if (!in_full && tally.survived == 0 && unjudged < notable_unjudged_share) continue;
    rows.push_back({op, fmt::to_string(tally.caught), fmt::to_string(tally.survived),
                    fmt::format("{:.1f}%", 100 * unjudged)});
  }
  if (rows.size() == 1) return "";
  const std::string title =
      in_full ? ""
              : fmt::format("Ops with a survivor, or with {:.0f}% of their elements unjudged:\n",
                            100 * notable_unjudged_share);
  return title + table(rows, 1, in_full ? "" : "  ") + "\n";
}

std::string listing(std::string_view title, const OpsByFault& entries) {
  if (entries.empty()) return "";
  std::string text = fmt::format("{}:\n", title);
  for (const auto& [fault, ops] : entries)
    text += "  " + wrapped(fmt::format("{}: {}", fault, fmt::join(ops, ", ")), 6) + "\n";
  return text + "\n";
}

/// Most faults cannot touch most ops, but an attribute or an optional input ought to matter.
std::string idle_faults(const OpTallies& ops, bool in_full) {
  OpsByFault idle;
  for (const auto& [op, tally] : ops) {
    for (const auto& [fault, outcome] : tally.faults) {
      const bool omits = fault.starts_with("ignored_") && fault != "ignored_strides";
      if (!outcome.ever_mattered && (in_full || omits)) idle[fault].push_back(op);
    }
  }
  return listing(in_full ? "Faults that never changed a result"
                         : "Attributes and inputs that never changed a result",
                 idle);
}

std::string passed_fault(const std::string& op, const std::string& fault,
                         const FaultTally& outcome) {
  const bool meant = !outcome.tolerated.empty();
  const std::string detail =
      meant ? outcome.tolerated : counted(outcome.unnoticed, "changed result") + " passed";
  return fmt::format(
      "{} {}  {}\n  {}\n", meant ? "TOLERATED" : "SURVIVED", fault, op,
      wrapped(fmt::format("in {}: {}", fmt::join(outcome.passed_in, ", "), detail), 2));
}

std::string passed_faults(const OpTallies& ops, bool in_full) {
  OpsByFault tolerated;
  std::string text;
  for (const auto& [op, tally] : ops) {
    for (const auto& [fault, outcome] : tally.faults) {
      if (outcome.passed_in.empty()) continue;
      if (in_full || outcome.tolerated.empty()) {
        text += passed_fault(op, fault, outcome);
      } else {
        tolerated[fault].push_back(op);
      }
    }
  }
  return listing("Faults that specs tolerate on purpose", tolerated) + text +
         (text.empty() ? "" : "\n");
}

}  // namespace

std::string audit_text(const std::vector<AuditedCell>& cells) {
  OpTallies ops;
  for (const AuditedCell& cell : cells) ops[cell.op].add(cell);
  int64_t caught = 0;
  for (const auto& [op, tally] : ops) caught += tally.caught;

  const bool in_full = ops.size() <= most_ops_in_full;
  return printable(
      op_table(ops, in_full) + idle_faults(ops, in_full) + passed_faults(ops, in_full) +
      (in_full ? "" : "Name ops with --op for all their figures, and their specs' reasons.\n") +
      fmt::format("{}; {} caught in {}\n", counted(count_survivors(cells), "survivor"),
                  counted(caught, "fault"), counted(std::ssize(ops), "op")));
}

}  // namespace opconform::reports
