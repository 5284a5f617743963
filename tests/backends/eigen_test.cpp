#include <gmock/gmock.h>

#include "tests/support/known_findings.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using nlohmann::json;

std::string known_file() { return source_path("backends/eigen/known.json"); }

/// Expects a plain run to shrink a fault at one of `values` to one SSE packet of otherwise zeros,
/// and its region to name `region`.
void expect_found_in_one_packet(const std::string& op, const std::vector<json>& values,
                                const std::string& region) {
  const Workspace workspace;
  const Outcome outcome = workspace.run("eigen", {"--op", op, "--dtype", "float32"});
  EXPECT_EQ(outcome.exit, 1);
  const std::vector<json> findings = outcome.findings(op, "wrong_value");
  const auto found = std::ranges::find_if(findings, [&](const json& finding) {
    const json& input = finding["case"]["inputs"][0];
    return input["shape"] == json{4} &&
           std::ranges::find_first_of(input["values"], values) != input["values"].end() &&
           std::ranges::count(input["values"], json(0)) == 3;
  });
  ASSERT_NE(found, findings.end()) << outcome.output;

  EXPECT_THAT((*found)["when"].value("values", ""), ::testing::HasSubstr(region));

  const std::string saved = workspace.case_file(*found);
  EXPECT_EQ(workspace.replay(saved, "eigen").exit, 1);
  EXPECT_EQ(workspace.replay(saved, "opencl").exit, 0);
}

TEST(Eigen, SqrtOfInfinityIsFoundUnaided) { expect_found_in_one_packet("sqrt", {"inf"}, "inf"); }

TEST(Eigen, ANearMissIsShrunkFreeOfAnEarlierFault) {
  const Outcome outcome = Workspace().run("eigen", {"--op", "sqrt", "--dtype", "float32"});
  ASSERT_FALSE(outcome.findings().empty());
  const auto with_infinity = std::ranges::count_if(outcome.findings(), [](const json& finding) {
    return std::ranges::count(finding["case"]["inputs"][0]["values"], json("inf")) > 0;
  });
  EXPECT_EQ(with_infinity, 1) << outcome.output;
}

// The first whole number past where it clamps; -inf lies in the same region.
TEST(Eigen, TheClampInExpIsFoundUnaided) {
  expect_found_in_one_packet("exp", {-89, "-inf"}, "..-88.7");
}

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
