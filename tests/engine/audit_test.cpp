#include "framework/engine/audit/audit.hpp"

#include <gmock/gmock.h>

#include "framework/core/errors.hpp"
#include "reports/audit_text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;

/// Audits a built-in spec in float32, after `spoil` has edited it.
AuditedCell audit(
    const char* op, const std::function<void(spec::OpSpec&)>& spoil = [](spec::OpSpec&) {}) {
  spec::OpSpec edited = testing::catalog().named(op);
  spoil(edited);
  spec::Catalog catalog;
  catalog.add(std::move(edited));
  return engine::audit(catalog, {.dtypes = {"float32"}, .cases = 200}).at(0);
}

std::vector<std::string> faults(const AuditedCell& cell, auto which) {
  std::vector<std::string> names;
  for (const AuditedFault& fault : cell.faults) {
    if (std::invoke(which, fault)) names.push_back(fault.name);
  }
  return names;
}

TEST(Audit, ShowsEachSortOfFaultCaught) {
  EXPECT_THAT(faults(audit("reduce_sum"), &AuditedFault::caught),
              IsSupersetOf({"zeros", "dropped_tail", "dropped_input_tail", "too_many_ulps",
                            "ignored_keepdims", "ignored_axes", "ignored_strides",
                            "low_precision_accumulation", "lost_special_values"}));
  EXPECT_THAT(faults(audit("div"), &AuditedFault::caught), Contains("swapped_operands"));
  EXPECT_THAT(faults(audit("add"), &AuditedFault::equivalent), Contains("swapped_operands"));
}

TEST(Audit, ExposesASpecThatIsTooLoose) {
  const AuditedCell loose = audit("exp", [](spec::OpSpec& op) {
    op.reference = [](const spec::Call& call, std::span<spec::Output> outputs) {
      for (int64_t i = 0; i < outputs[0].size(); ++i) {
        outputs[0].expect(i, oracles::Acceptable::within_ulps(
                                 float32_format, std::exp(call.input(0).real(i)), 100));
      }
    };
  });
  EXPECT_THAT(faults(loose, &AuditedFault::survived), Contains("too_many_ulps"));
  EXPECT_THAT(faults(loose, &AuditedFault::caught), Contains("zeros"));
}

TEST(Audit, ExposesASpecThatJudgesNothing) {
  const AuditedCell silent = audit("exp", [](spec::OpSpec& op) {
    op.reference = [](const spec::Call&, std::span<spec::Output> outputs) {
      outputs[0].unspecified(outputs[0].size());
    };
  });
  EXPECT_THAT(faults(silent, &AuditedFault::survived), Contains("zeros"));
  EXPECT_EQ(silent.accuracy.unjudged_share(), 1);
}

TEST(Audit, BlamesASpecThatSkipsElementsOrBreaksItsOwnRule) {
  const auto complaint = [](const char* op,
                            const std::function<void(spec::OpSpec&)>& spoil) -> std::string {
    try {
      audit(op, spoil);
    } catch (const SpecError& error) {
      return error.what();
    }
    return "none";
  };
  EXPECT_THAT(complaint("exp",
                        [](spec::OpSpec& op) {
                          op.reference = [](const spec::Call&, std::span<spec::Output>) {};
                        }),
              HasSubstr("the spec of exp is at fault: its reference speaks of 0 elements"));
  EXPECT_THAT(
      complaint("softmax",
                [](spec::OpSpec& op) { op.draw = [](spec::Draw& draw) { draw.data({}); }; }),
      HasSubstr("its generator breaks its own rule C1"));
}

/// A few cases catch nearly every fault; only the cells in which one is left get the usual number.
TEST(Audit, LeavesNoSurvivorInTheCatalog) {
  std::vector<AuditedCell> cells = engine::audit(testing::catalog(), {.cases = 16});
  EXPECT_GT(cells.size(), 1000);
  for (AuditedCell& cell : cells) {
    for (const int64_t cases : {125, 1000}) {
      if (faults(cell, &AuditedFault::survived).empty()) break;
      cell = engine::audit(
                 testing::catalog(),
                 {.ops = {cell.op}, .dtypes = {std::string(name(cell.dtype))}, .cases = cases})
                 .at(0);
    }
  }
  EXPECT_EQ(count_survivors(cells), 0) << reports::audit_text(cells);
}

TEST(Audit, ShowsOfManyOpsOnlyWhatDeservesALook) {
  std::vector<AuditedCell> cells(
      100, {.faults = {{.name = "zeros", .caught = true}, {.name = "swapped_operands"}}});
  for (size_t i = 0; i < cells.size(); ++i) cells[i].op = "op" + std::to_string(i);
  cells[1].faults.push_back({.name = "ignored_axis"});
  cells[2].faults.push_back({.name = "too_many_ulps", .unnoticed = 3});
  cells[3].faults.push_back({.name = "too_many_ulps", .unnoticed = 3, .tolerated = "it is loose"});
  const std::string text = reports::audit_text(cells);
  EXPECT_LT(std::ranges::count(text, '\n'), 20) << text;
  for (const char* part : {"ignored_axis: op1\n", "SURVIVED too_many_ulps  op2\n",
                           "too_many_ulps: op3\n", "\n1 survivor; 100 faults caught in 100 ops\n"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(reports::audit_text({cells[3]}), HasSubstr("it is loose"));
}

TEST(Audit, WorksForAUsersSpec) {
  const testing::Outcome outcome = testing::Workspace().execute(
      {testing::build_path("bin/my_conform"), "audit", "--op", "soft_cap"});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_THAT(outcome.output, ::testing::ContainsRegex("soft_cap +[12][0-9] +0 "));
}

}  // namespace
}  // namespace opconform
