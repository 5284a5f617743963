// Calls on which a real library is at fault, and calls on which it only seems to be. A faulty case
// holds its right result, and its note starts with the kind of finding.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <set>

#include "tests/support/libraries.hpp"
#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

using Json = nlohmann::json;

std::string onnxruntime() {
  return "onnxruntime,library=" + library_file("onnxruntime", "libonnxruntime.so");
}

std::string cases_in(const std::string& folder) {
  return source_path("tests/backends/cases/" + folder);
}

std::vector<std::string> known_file(const std::string& library) {
  return {"--known", source_path("backends/" + library + "/known.json")};
}

/// Expects a known finding of the noted kind for every faulty case, but those whose note says that
/// they show only on some CPUs. Returns all that were reported.
std::vector<Json> replay_faults(const std::string& library, const std::string& backend) {
  const std::string folder = cases_in(library + "/faulty");
  const Outcome outcome = Workspace().replay(folder, backend, known_file(library));
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    const Json written = Json::parse(std::ifstream(file));
    const std::string note = written["note"];
    if (note.ends_with("only on some CPUs.")) continue;
    const auto is_reported = [&](const Json& finding) {
      return finding["case"].value("note", "") == note;
    };
    const std::vector<Json> findings = outcome.findings("", note.substr(0, note.find(':')));
    EXPECT_EQ(std::ranges::count_if(findings, is_reported), 1) << file;
  }
  return outcome.findings();
}

/// Expects a default run of each fault's op and dtype to draw a case with the same cause.
void expect_found_unaided(const std::string& library, const std::string& backend,
                          const std::vector<Json>& faults) {
  std::map<std::string, std::string> ops_by_dtype;
  for (const Json& fault : faults) {
    std::string& ops = ops_by_dtype[fault["dtype"]];
    ops += (ops.empty() ? "" : ",") + fault["op"].get<std::string>();
  }
  std::set<std::pair<std::string, std::string>> found;
  for (const auto& [dtype, ops] : ops_by_dtype) {
    std::vector<std::string> arguments = known_file(library);
    arguments.insert(arguments.end(), {"--op", ops, "--dtype", dtype});
    for (const Json& finding : Workspace().run(backend, arguments).findings()) {
      if (finding["failures"] > 0) found.emplace(finding["op"], finding.value("reason", ""));
    }
  }
  for (const Json& fault : faults)
    EXPECT_TRUE(found.contains({fault["op"], fault.value("reason", "")})) << fault["case"];
}

TEST(RealCases, FaultsOfOnnxRuntimeAreReportedAndFoundUnaided) {
  OPCONFORM_NEED_LIBRARY("onnxruntime");
  OPCONFORM_NEED_LIBRARY("onnxruntime-cpp");
  expect_found_unaided("onnxruntime", onnxruntime(), replay_faults("onnxruntime", onnxruntime()));
}

TEST(RealCases, FaultsOfPyTorchAreReportedAndFoundUnaided) {
  OPCONFORM_NEED_LIBRARY("torch");
  const std::string torch = "torch,python=" + library_python("torch");
  expect_found_unaided("torch", torch, replay_faults("torch", torch));
}

TEST(RealCases, WhatTheStandardLeavesOpenIsNoFinding) {
  OPCONFORM_NEED_LIBRARY("onnxruntime");
  OPCONFORM_NEED_LIBRARY("onnxruntime-cpp");
  const std::filesystem::path folder = cases_in("onnxruntime/conforming");
  const Outcome outcome = Workspace().replay(folder, onnxruntime());
  ASSERT_EQ(outcome.exit, 0) << outcome.output;
  EXPECT_EQ(outcome.report["summary"]["passed"],
            std::distance(std::filesystem::directory_iterator(folder), {}));
}

}  // namespace
}  // namespace opconform::testing
