#include <gmock/gmock.h>

#include "tests/support/known_findings.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;

std::string known_file() { return source_path("backends/eigen/known.json"); }

/// Expects a plain run to shrink a fault at `value` to one SSE packet of otherwise zeros.
void expect_found_in_one_packet(const std::string& op, const json& value) {
  const Workspace workspace;
  const Outcome outcome = workspace.run("eigen", {"--op", op, "--dtype", "float32"});
  EXPECT_EQ(outcome.exit, 1);
  const std::vector<json> findings = outcome.findings(op, "wrong_value");
  const auto found = std::ranges::find_if(findings, [&](const json& finding) {
    const json& input = finding["case"]["inputs"][0];
    return input["shape"] == json{4} && std::ranges::count(input["values"], value) == 1 &&
           std::ranges::count(input["values"], json(0)) == 3;
  });
  ASSERT_NE(found, findings.end()) << outcome.output;

  const std::string saved = workspace.case_file(*found);
  EXPECT_EQ(workspace.replay(saved, "eigen").exit, 1);
  EXPECT_EQ(workspace.replay(saved, "opencl").exit, 0);
}

TEST(Eigen, SqrtOfInfinityIsFoundUnaided) { expect_found_in_one_packet("sqrt", "inf"); }

TEST(Eigen, ANearMissIsShrunkFreeOfAnEarlierFault) {
  const Outcome outcome = Workspace().run("eigen", {"--op", "sqrt", "--dtype", "float32"});
  ASSERT_FALSE(outcome.findings().empty());
  const auto with_infinity = std::ranges::count_if(outcome.findings(), [](const json& finding) {
    return std::ranges::count(finding["case"]["inputs"][0]["values"], json("inf")) > 0;
  });
  EXPECT_EQ(with_infinity, 1) << outcome.output;
}

// The first whole number past where it clamps; -inf lies in the same region.
TEST(Eigen, TheClampInExpIsFoundUnaided) { expect_found_in_one_packet("exp", -89); }

TEST(Eigen, EveryOpRunsAndEveryFindingIsKnown) {
  expect_only_known_findings("eigen", known_file(), {"--cases", "40", "--where", "elements=..200"},
                             89);
}

TEST(Eigen, KnownExamplesAreCovered) { expect_known_examples("eigen", known_file(), 26); }

TEST(Eigen, RejectsAnOptionThatItLacks) {
  const Outcome outcome = Workspace().run("eigen,device=0");
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_THAT(outcome.output, ::testing::HasSubstr("device"));
}

}  // namespace
}  // namespace opconform::testing
