#include "tests/planted/bugs.hpp"

#include <gtest/gtest.h>

#include <iostream>

#include "framework/engine/case_size.hpp"
#include "framework/spec/normalize.hpp"
#include "ops/builtin.hpp"
#include "reports/case_file.hpp"
#include "tests/support/program.hpp"

namespace opconform::planted {
namespace {

using testing::Outcome;
using testing::Workspace;

/// Elements, then rank.
using Smallness = std::pair<int64_t, int64_t>;

Smallness smallness_of(const std::string& case_file) {
  static const spec::Catalog catalog = ops::builtin_catalog();
  Case call = reports::read_case_file(case_file).call;
  const spec::OpSpec& op = spec::normalize(catalog, call);
  const spec::Assessment assessment = assess(op, call);
  int64_t rank = 0;
  for (const Shape* shape : data_shapes(call, assessment)) rank += std::ssize(*shape);
  return {engine::case_elements(call, assessment), rank};
}

/// Runs one bug's cell at default settings, but for a short timeout; true if it shrank fully.
bool reaches_minimum(const Bug& bug, int seed) {
  SCOPED_TRACE(std::string(bug.name) + " with seed " + std::to_string(seed));
  const Workspace workspace;
  const std::string backend = testing::test_backend("planted") + ",bug=" + bug.name;
  const Outcome run = workspace.run(backend, {"--op", bug.op, "--dtype", bug.dtype, "--seed",
                                              std::to_string(seed), "--timeout", "3"});
  EXPECT_EQ(run.exit, 1) << run.output;
  if (run.exit != 1) return false;
  Smallness smallest{INT64_MAX, 0};
  for (const nlohmann::json& finding : run.findings(bug.op, bug.kind)) {
    smallest = std::min(smallest, smallness_of(workspace.case_file(finding)));
    EXPECT_TRUE(finding["shrink"]["confirmed"]) << run.output;
  }
  const Smallness minimum{bug.elements, bug.rank};
  EXPECT_NE(smallest.first, INT64_MAX) << "no finding is " << bug.kind << "\n" << run.output;
  EXPECT_GE(smallest, minimum) << "the stated minimum is not the true one\n" << run.output;
  if (smallest != minimum) {
    std::cout << bug.name << ", seed " << seed << ": stopped at " << smallest.first
              << " elements, rank " << smallest.second << "\n";
  }
  return smallest == minimum;
}

/// scripts/soak sets OPCONFORM_SEEDS.
TEST(PlantedBugs, AreAllCaughtAndNearlyAllShrinkToTheTrueMinimum) {
  const char* asked = std::getenv("OPCONFORM_SEEDS");
  const int seeds = asked ? std::stoi(asked) : 1;
  int minimal = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    for (const Bug& bug : bugs) minimal += reaches_minimum(bug, seed) ? 1 : 0;
  }
  const int runs = seeds * static_cast<int>(bugs.size());
  std::cout << bugs.size() << " bugs on " << seeds << " seeds: " << minimal << " of " << runs
            << " runs reach the minimum\n";
  EXPECT_GE(bugs.size(), 60);
  EXPECT_GE(100 * minimal, 95 * runs);
}

TEST(PlantedBugs, OfEveryKindInOneRunEachReachTheMinimumWithAnyNumberOfJobs) {
  const std::vector<std::string> names{"pad_reflect_repeats_edge", "exp_drops_tail",
                                       "pad_edge_has_three_axes", "pad_wrap_never_ends"};
  std::string backend = testing::test_backend("planted") + ",bug=";
  for (const std::string& name : names) backend += name + "+";
  const Workspace workspace;
  const auto run_with = [&](const char* jobs) {
    return workspace.run(backend, {"--op", "pad,exp", "--dtype", "float32,float64", "--cases",
                                   "1100", "--timeout", "2", "--jobs", jobs});
  };
  Outcome alone = run_with("1");
  Outcome shared = run_with("2");
  ASSERT_EQ(shared.exit, 1) << shared.output;

  for (const std::string& name : names) {
    const Bug& bug = *std::ranges::find(bugs, name, &Bug::name);
    const auto findings = shared.findings(bug.op, bug.kind);
    ASSERT_EQ(findings.size(), 1) << name << "\n" << shared.output;
    EXPECT_EQ(smallness_of(workspace.case_file(findings[0])), Smallness(bug.elements, bug.rank))
        << name;
    const Outcome replayed =
        Workspace().replay(workspace.case_file(findings[0]), backend, {"--timeout", "1"});
    EXPECT_EQ(replayed.exit, 1) << replayed.output;
    EXPECT_EQ(replayed.findings(bug.op, bug.kind).size(), 1) << replayed.output;
  }
  // A backtrace holds addresses, which differ from one process to the next.
  for (Outcome* outcome : {&alone, &shared}) {
    for (nlohmann::json& finding : outcome->report["findings"]) finding.erase("log");
  }
  EXPECT_EQ(alone.report, shared.report);
}

}  // namespace
}  // namespace opconform::planted
