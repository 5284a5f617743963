#include "reports/audit_text.hpp"

#include <fmt/format.h>

#include "reports/terminal_text.hpp"

namespace opconform::reports {
namespace {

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

}  // namespace

std::string audit_text(const std::vector<AuditedCell>& cells) {
  std::map<std::string, OpTally> ops;
  for (const AuditedCell& cell : cells) ops[cell.op].add(cell);

  std::vector<std::vector<std::string>> rows{{"op", "caught", "survived", "unjudged"}};
  std::string equivalent;
  std::string passed;
  for (const auto& [op, tally] : ops) {
    rows.push_back({op, fmt::to_string(tally.caught), fmt::to_string(tally.survived),
                    fmt::format("{:.1f}%", 100 * tally.accuracy.unjudged_share())});
    std::vector<std::string> idle;
    for (const auto& [fault, outcome] : tally.faults) {
      if (!outcome.ever_mattered) idle.push_back(fault);
      if (outcome.passed_in.empty()) continue;
      const bool meant = !outcome.tolerated.empty();
      passed += fmt::format(
          "{} {}  {}  in {}: {}\n", meant ? "TOLERATED" : "SURVIVED", fault, op,
          fmt::join(outcome.passed_in, ", "),
          meant ? outcome.tolerated : fmt::format("{} changed results passed", outcome.unnoticed));
    }
    if (!idle.empty())
      equivalent += fmt::format("  {}: {}\n", op,
                                wrapped(fmt::to_string(fmt::join(idle, ", ")), op.size() + 4));
  }
  std::string text = table(rows, 1, "") + "\n";
  if (!equivalent.empty()) text += "Faults that never changed a result:\n" + equivalent + "\n";
  if (!passed.empty()) text += passed + "\n";
  const int64_t survivors = count_survivors(cells);
  return printable(text + fmt::format("{} survivor{}\n", survivors, survivors == 1 ? "" : "s"));
}

}  // namespace opconform::reports
