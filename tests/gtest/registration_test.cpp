#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Registration : public ::testing::Test, protected Workspace {
 protected:
  /// The planted backend's pad is wrong, and its exp is right.
  Outcome run_tests(const std::vector<std::string>& arguments,
                    std::vector<std::string> variables = {}) const {
    variables.insert(variables.begin(), {"env", "-u", "GTEST_TOTAL_SHARDS", "-u",
                                         "GTEST_SHARD_INDEX", "RC_PARAMS=seed=1"});
    variables.insert(variables.end(),
                     {build_path("tests/gtest/gtest_users_program"), "--backend", backend_, "--op",
                      "exp,pad", "--dtype", "float32,float64", "--cases", "100"});
    variables.insert(variables.end(), arguments.begin(), arguments.end());
    return execute(variables);
  }

  std::string backend_ = test_backend("planted") + ",bug=pad_wraps_once";
};

TEST_F(Registration, ListsATestForEachOpAndDtype) {
  EXPECT_THAT(
      run_tests({"--gtest_list_tests"}).output,
      HasSubstr("planted/exp.\n  float32\n  float64\nplanted/pad.\n  float32\n  float64\n"));
}

TEST_F(Registration, AFindingFailsItsTestAndCanBeAccepted) {
  const Outcome outcome = run_tests({"--gtest_filter=planted/*.float32", "--where", "mode=wrap"});
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_THAT(
      outcome.output,
      AllOf(HasSubstr("OK ] planted/exp.float32"), HasSubstr("FAILED  ] planted/pad.float32"),
            HasSubstr("FAIL wrong_value  pad"), Not(HasSubstr(".float64"))));
  EXPECT_EQ(replay("out/planted/pad/float32/cases", backend_).exit, 1);

  ASSERT_EQ(opconform({"accept", "out/planted/pad/float32", "--known", "known.json"}).exit, 0);
  const Outcome accepted = run_tests(
      {"--gtest_filter=planted/pad.float32", "--where", "mode=wrap", "--known", "known.json"});
  EXPECT_EQ(accepted.exit, 0) << accepted.output;
  EXPECT_THAT(accepted.output, HasSubstr("KNOWN wrong_value"));
}

TEST_F(Registration, ShardsShareOutTheTestsAndNotTheirCases) {
  for (const auto& [index, dtype] : {std::pair("0", "float32"), std::pair("1", "float64")}) {
    const Outcome outcome =
        run_tests({"--gtest_filter=planted/exp.*", "--gtest_output=json:out/report.json"},
                  {"GTEST_TOTAL_SHARDS=2", std::string("GTEST_SHARD_INDEX=") + index});
    const nlohmann::json& tests = outcome.report.at("testsuites").at(0).at("testsuite");
    ASSERT_EQ(tests.size(), 1);
    EXPECT_EQ(tests[0]["name"], dtype);
    EXPECT_EQ(tests[0]["cases"], "100");
  }
}

TEST_F(Registration, AMistakeFailsOneTestAndSparesTheOthers) {
  const Outcome outcome = run_tests({"--where", "rnak=2", "--gtest_filter=-Own.Neg*"});
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("FAILED  ] opconform.setup1"), HasSubstr("rank"),
                                    HasSubstr("PASSED  ] 2 tests")));
}

TEST_F(Registration, AUsersPropertyShrinks) {
  EXPECT_THAT(run_tests({"--gtest_filter=Own.Neg*"}).output,
              AllOf(HasSubstr("neg float32[5]"), HasSubstr("wrong_value; output 0 at [4]")));
}

}  // namespace
}  // namespace opconform::testing
