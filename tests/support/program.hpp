// Runs the built program as a user does.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace opconform::testing {

std::string source_path(const std::string& relative);
std::string build_path(const std::string& relative);
/// The path of a backend built into OPCONFORM_TEST_BACKEND_DIR.
std::string test_backend(const std::string& name);

struct Outcome {
  int exit = -1;
  std::string output;     ///< Standard output and error together.
  nlohmann::json report;  ///< Null if none was written.

  /// Those of `report` with this op and kind; "" matches any.
  std::vector<nlohmann::json> findings(const std::string& op = "",
                                       const std::string& kind = "") const;
};

/// A temporary folder in which commands run. Reports go to its `out`.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::string path(const std::string& relative) const { return folder_ / relative; }
  /// Returns the file's path.
  std::string write(const std::string& relative, const std::string& text) const;
  /// The saved case of a finding in the last report.
  std::string case_file(const nlohmann::json& finding) const;

  /// Any program, found on PATH.
  Outcome execute(const std::vector<std::string>& command) const;
  Outcome opconform(std::vector<std::string> arguments) const;
  /// `opconform run --backend BACKEND ARGUMENTS...`
  Outcome run(const std::string& backend, std::vector<std::string> arguments = {}) const;
  /// `opconform replay CASE --backend BACKEND --out out ARGUMENTS...`
  Outcome replay(const std::string& case_file, const std::string& backend,
                 std::vector<std::string> arguments = {}) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace opconform::testing
