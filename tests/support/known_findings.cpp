#include "tests/support/known_findings.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "tests/support/program.hpp"

namespace opconform::testing {

void expect_known_examples(const std::string& backend, const std::string& known_file,
                           int at_least) {
  const Workspace workspace;
  const auto known = nlohmann::json::parse(std::ifstream(known_file));
  int number = 0;
  for (const nlohmann::json& rule : known["rules"]) {
    if (!rule.contains("example")) continue;
    workspace.write("examples/" + std::to_string(++number) + ".json", rule["example"].dump());
  }
  const Outcome outcome = workspace.replay("examples", backend, {"--known", known_file});
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_GE(outcome.report["summary"]["known"], at_least) << outcome.output;
}

}  // namespace opconform::testing
