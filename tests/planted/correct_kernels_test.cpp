#include <gtest/gtest.h>

#include "tests/support/program.hpp"

namespace opconform::planted {
namespace {

class CorrectKernels : public ::testing::TestWithParam<const char*> {};

/// A quick cut of what scripts/soak runs.
TEST_P(CorrectKernels, GiveNoFinding) {
  const testing::Outcome run = testing::Workspace().run(
      testing::test_backend("planted") + "," + GetParam(), {"--cases", "160", "--seed", "7"});
  EXPECT_EQ(run.exit, 0) << run.output;
  EXPECT_GT(run.report["summary"]["passed"], 10000);
}

INSTANTIATE_TEST_SUITE_P(Styles, CorrectKernels,
                         ::testing::Values("order=forward", "order=reverse,fused=1",
                                           "order=pairwise", "order=forward,wide=1"));

}  // namespace
}  // namespace opconform::planted
