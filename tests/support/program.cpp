#include "tests/support/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "reports/files.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::testing {

namespace fs = std::filesystem;

std::string source_path(const std::string& relative) {
  return fs::path(OPCONFORM_SOURCE_DIR) / relative;
}
std::string build_path(const std::string& relative) {
  return fs::path(OPCONFORM_BINARY_DIR) / relative;
}
std::string test_backend(const std::string& name) {
  return build_path("test_backends/" + name + ".so");
}

std::vector<nlohmann::json> Outcome::findings(const std::string& op,
                                              const std::string& kind) const {
  std::vector<nlohmann::json> found;
  for (const nlohmann::json& finding : report.at("findings")) {
    if ((op.empty() || finding["op"] == op) && (kind.empty() || finding["kind"] == kind))
      found.push_back(finding);
  }
  return found;
}

Workspace::Workspace() {
  std::string pattern = fs::temp_directory_path() / "opconform-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Workspace::write(const std::string& relative, const std::string& text) const {
  reports::prepare_folder((folder_ / relative).parent_path());
  reports::write_file(path(relative), text);
  return path(relative);
}

std::string Workspace::case_file(const nlohmann::json& finding) const {
  return path("out/" + finding.at("case_file").get<std::string>());
}

Outcome Workspace::execute(const std::vector<std::string>& command) const {
  fs::remove(path("out/report.json"));
  std::string line = "cd " + reports::shell_word(folder_.string()) + " && exec";
  for (const std::string& word : command) line += " " + reports::shell_word(word);
  const int status = std::system((line + " </dev/null >output.txt 2>&1").c_str());
  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                  reports::read_file(path("output.txt"))};
  if (fs::exists(path("out/report.json")))
    outcome.report = nlohmann::json::parse(reports::read_file(path("out/report.json")));
  return outcome;
}

Outcome Workspace::opconform(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), build_path("bin/opconform"));
  return execute(arguments);
}

Outcome Workspace::run(const std::string& backend, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"run", "--backend", backend});
  return opconform(std::move(arguments));
}

Outcome Workspace::replay(const std::string& case_file, const std::string& backend,
                          std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"replay", case_file, "--backend", backend, "--out", "out"});
  return opconform(std::move(arguments));
}

}  // namespace opconform::testing
