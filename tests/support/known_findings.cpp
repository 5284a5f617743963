#include "tests/support/known_findings.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <set>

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

void expect_only_known_findings(const std::string& backend, const std::string& known_file,
                                std::vector<std::string> arguments, size_t least_ops) {
  arguments.insert(arguments.begin(), {"--known", known_file});
  const Outcome outcome = Workspace().run(backend, std::move(arguments));
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_TRUE(outcome.report["backends"][0]["unknown_ops"].empty()) << outcome.output;
  std::set<std::string> ops;
  for (const nlohmann::json& cell : outcome.report["coverage"]) {
    if (cell["passed"] > 0) ops.insert(cell["op"].get<std::string>());
  }
  EXPECT_GE(ops.size(), least_ops) << outcome.output;
}

}  // namespace opconform::testing
