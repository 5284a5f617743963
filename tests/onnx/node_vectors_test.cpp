// The outside check of the oracles: they must accept the outputs that ONNX publishes with its own
// tests. OPCONFORM_OPS=conv,max_pool narrows it.
#include "framework/cli/node_vectors.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "framework/onnx/node_test_reader.hpp"
#include "tests/onnx/scope.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/specs.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;

/// Each with the reason. A test that is listed and would pass fails the check too.
const std::map<std::string, std::string> left_out{
    {"test_equal_string", "strings"},
    {"test_equal_string_broadcast", "strings"},
    {"test_identity_opt", "an optional"},
    {"test_identity_sequence", "a sequence"},
};

struct Tally {
  int accepted = 0;
  int left_out = 0;
  std::vector<std::string> loose;
};

/// The one-node tests of the chosen ops. The others spell out an op's function body, or belong to
/// another domain.
std::vector<fs::path> chosen_tests(const std::string& suite) {
  const fs::path root = library_file("onnx", "onnx_cpp2py_export");
  std::vector<fs::path> folders;
  for (const fs::path& folder :
       fs::directory_iterator(root.parent_path() / "backend/test/data" / suite)) {
    const std::vector<std::string> ops = onnx::ops_of_test(folder);
    if (ops.size() == 1 && ops[0].find('.') == std::string::npos && is_chosen(catalog(), ops[0]))
      folders.push_back(folder);
  }
  std::ranges::sort(folders);
  return folders;
}

cli::Agreement agreement_with(const fs::path& folder) {
  cli::Agreement all;
  try {
    for (const cli::NodeVector& vector : cli::read_node_vectors(catalog(), folder)) {
      if (std::ranges::none_of(vector.stored, &std::optional<Tensor>::has_value))
        return {.objection = "no output was read"};
      cli::Agreement one = cli::judge_stored_outputs(catalog(), vector);
      if (one.objection) return one;
      all.needs_tolerance = all.needs_tolerance || one.needs_tolerance;
    }
  } catch (const std::exception& error) {
    return {.objection = error.what()};
  }
  return all;
}

Tally check_suite(const std::string& suite) {
  Tally tally;
  for (const fs::path& folder : chosen_tests(suite)) {
    const std::string test = folder.filename();
    const cli::Agreement agreement = agreement_with(folder);
    if (left_out.contains(test)) {
      EXPECT_TRUE(agreement.objection) << test << " need not be left out";
      fmt::print("left out: {}: {}\n", test, left_out.at(test));
      ++tally.left_out;
    } else if (agreement.objection) {
      ADD_FAILURE() << test << ": " << *agreement.objection;
    } else {
      ++tally.accepted;
      if (agreement.needs_tolerance) tally.loose.push_back(test);
    }
  }
  fmt::print("{}: {} accepted and {} left out; {} needed ONNX's tolerance: {}\n", suite,
             tally.accepted, tally.left_out, tally.loose.size(), fmt::join(tally.loose, " "));
  return tally;
}

TEST(NodeVectors, AreAcceptedByTheOracles) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const Tally tally = check_suite("node");
  EXPECT_GT(tally.accepted, chosen_ops() != nullptr ? 0 : 1100);
}

/// These were exported at opset 6, so they also check how older forms are read.
TEST(NodeVectors, OfOldOpsetsAreAcceptedToo) {
  OPCONFORM_NEED_LIBRARY("onnx");
  const int accepted =
      check_suite("pytorch-converted").accepted + check_suite("pytorch-operator").accepted;
  EXPECT_GE(accepted, chosen_ops() != nullptr ? 0 : 80);
}

}  // namespace
}  // namespace opconform::testing
