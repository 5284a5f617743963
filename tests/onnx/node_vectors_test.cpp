// The outside check of the oracles: they must accept the outputs that ONNX publishes with its own
// tests. OPCONFORM_OPS=conv,max_pool narrows it.
#include "framework/cli/node_vectors.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "framework/onnx/node_test_reader.hpp"
#include "tests/onnx/scope.hpp"
#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"
#include "tests/support/specs.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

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

fs::path suite_folder(const std::string& suite) {
  static const fs::path module = library_file("onnx", "onnx_cpp2py_export");
  return module.parent_path() / "backend/test/data" / suite;
}

/// The one-node tests of the chosen ops. The others spell out an op's function body, or belong to
/// another domain.
std::vector<fs::path> chosen_tests(const std::string& suite) {
  std::vector<fs::path> folders;
  for (const fs::path& folder : fs::directory_iterator(suite_folder(suite))) {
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

/// A copy of one of ONNX's tests, and a backend that has only `exp`.
class NodeTestReplay : public ::testing::Test {
 protected:
  void SetUp() override {
    OPCONFORM_NEED_LIBRARY("onnx");
    add("test_exp_example");
  }

  void add(const std::string& test) const {
    fs::create_directories(workspace_.path("tests"));
    fs::copy(suite_folder("node") / test, workspace_.path("tests/" + test),
             fs::copy_options::recursive);
  }
  Outcome replay(const std::string& path) const {
    return workspace_.replay(path, build_path("examples/c_backend/mylib.so"));
  }

  Workspace workspace_;
  const std::string data_ = "tests/test_exp_example/test_data_set_0/";
};

TEST_F(NodeTestReplay, LeavesOutWhatASearchCannotReplayAndRefusesItByName) {
  add("test_if");
  const Outcome searched = replay("tests");
  EXPECT_EQ(searched.exit, 0) << searched.output;
  EXPECT_EQ(searched.report["summary"]["passed"], 1);
  EXPECT_THAT(searched.output, HasSubstr("test_if: left out: "));
  EXPECT_EQ(replay("tests/test_if").exit, 2);
}

TEST_F(NodeTestReplay, JudgesByTheOracleAndNotByTheStoredOutput) {
  fs::copy_file(workspace_.path(data_ + "input_0.pb"), workspace_.path(data_ + "output_0.pb"),
                fs::copy_options::overwrite_existing);
  const Outcome outcome = replay("tests/test_exp_example/model.onnx");
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("the stored outputs are not acceptable"));
}

TEST_F(NodeTestReplay, NamesAFileThatIsCutShortOrMissing) {
  const fs::path input = workspace_.path(data_ + "input_0.pb");
  fs::resize_file(input, fs::file_size(input) - 1);
  const Outcome cut = replay("tests/test_exp_example");
  EXPECT_EQ(cut.exit, 2);
  EXPECT_THAT(cut.output, HasSubstr("input_0.pb is not a valid"));
  fs::remove(input);
  EXPECT_THAT(replay("tests/test_exp_example").output, HasSubstr("input_0.pb is missing"));
}

}  // namespace
}  // namespace opconform::testing
