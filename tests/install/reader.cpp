#include "tests/install/reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "reports/files.hpp"
#include "reports/terminal_text.hpp"
#include "tests/support/libraries.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;

/// As a pattern of the shell's `case`.
std::string exits_of(const std::string& command) {
  constexpr std::string_view comment = "# exit ";
  if (const size_t at = command.find(comment); at != std::string::npos)
    return command.substr(at + comment.size(), 1);
  for (const char* judging : {" run --backend", " replay ", " merge ", " diff "}) {
    if (command.find(judging) != std::string::npos) return "0|1";
  }
  return "0";
}

}  // namespace

std::vector<std::string> fenced_blocks(const std::string& page, const char* language) {
  std::vector<std::string> blocks;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("```")) continue;
    const bool wanted = language == nullptr || line.substr(3) == language;
    std::string block;
    while (std::getline(lines, line) && line != "```") block += line + "\n";
    if (wanted) blocks.push_back(std::move(block));
  }
  return blocks;
}

std::vector<std::string> commands_in(const std::string& block) {
  std::vector<std::string> commands;
  std::istringstream lines(block);
  for (std::string line; std::getline(lines, line);) {
    if (!commands.empty() && commands.back().ends_with('\\')) {
      commands.back().pop_back();
      commands.back() += line;
    } else if (!line.empty()) {
      commands.push_back(line);
    }
  }
  return commands;
}

Reader::Reader(const Workspace& workspace, std::string prefix, std::string folder)
    : workspace_(workspace), prefix_(std::move(prefix)), folder_(std::move(folder)) {
  fs::create_directories(folder_);
}

void Reader::give_own_files() const {
  fs::copy(test_backend("lost_tail"), folder_ + "/libmylib.so");
  fs::copy(source_path("examples/python_backend/my_kernels.py"), folder_);
  reports::write_file(folder_ + "/case.json", R"({"format": 1, "op": "exp",
      "inputs": [{"dtype": "float32", "shape": [5], "fill": 1}]})");
}

std::string Reader::type(const std::vector<std::string>& commands) const {
  using reports::shell_word;
  std::string script = fmt::format(
      "export PATH={}/bin:{}/bin:$PATH CMAKE_TOOLCHAIN_FILE={} CMAKE_GENERATOR=Ninja\n"
      "cd {} || exit\n",
      shell_word(prefix_), shell_word(library_folder("onnxruntime").string()),
      shell_word(build_path("tests/install/same_settings.cmake")), shell_word(folder_));
  for (std::string command : commands) {
    // It may need root, and scripts/test has installed all that it would.
    if (command.starts_with("scripts/packages")) continue;
    const std::string typed = command;
    if (const size_t home = command.find(" ~/"); home != std::string::npos)
      command.replace(home + 1, 1, shell_word(folder_));
    script += fmt::format(
        "{}\nstatus=$?\ncase $status in {}) ;; *) echo \"exit $status from:\" {}; exit 1 ;; esac\n",
        command, exits_of(command), shell_word(typed));
  }
  const Outcome outcome = workspace_.execute({"bash", "-c", script});
  EXPECT_EQ(outcome.exit, 0) << outcome.output;
  return outcome.output;
}

void Reader::follow(const std::string& page_file) const {
  SCOPED_TRACE(page_file);
  const std::string page = reports::read_file(page_file);
  std::vector<std::string> commands;
  for (const std::string& block : fenced_blocks(page, "sh"))
    std::ranges::move(commands_in(block), std::back_inserter(commands));
  ASSERT_FALSE(commands.empty());
  const std::string output = type(commands);
  for (const std::string& block : fenced_blocks(page, "text")) {
    for (const std::string& line : commands_in(block))
      EXPECT_THAT(output, ::testing::HasSubstr(line));
  }
}

}  // namespace opconform::testing
