// The pages that need only the program. packages_test.cpp follows those that build against it.
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <sstream>

#include "framework/core/names.hpp"
#include "reports/files.hpp"
#include "tests/install/reader.hpp"
#include "tests/support/libraries.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;

std::string text_of(const std::string& relative) {
  return reports::read_file(source_path(relative));
}

std::vector<fs::path> all_pages() {
  std::vector<fs::path> pages{source_path("README.md"), source_path("CHANGELOG.md")};
  for (const fs::path& path : fs::recursive_directory_iterator(source_path("docs"))) {
    if (path.extension() == ".md") pages.push_back(path);
  }
  return pages;
}

/// As GitHub makes them of the headings.
std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  std::istringstream lines(reports::read_file(page));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
      if (letter == ' ') anchor += '-';
      if (std::isalnum(letter) != 0 || letter == '-' || letter == '_')
        anchor += static_cast<char>(std::tolower(letter));
    }
    anchors.insert(anchor);
  }
  return anchors;
}

class Manual : public ::testing::Test, protected Workspace {
 protected:
  void SetUp() override {
    OPCONFORM_NEED_LIBRARY("onnxruntime");
    reader_.give_own_files();
  }

  const Reader reader_{*this, build_path(""), path("work")};
};

class ManualPage : public Manual, public ::testing::WithParamInterface<const char*> {};

TEST_P(ManualPage, CanBeFollowed) { reader_.follow(source_path("docs/") + GetParam() + ".md"); }

INSTANTIATE_TEST_SUITE_P(Docs, ManualPage,
                         ::testing::Values("backends/python", "ci", "coverage", "failures",
                                           "judging", "known-findings", "running"),
                         [](const auto& page) {
                           std::string name = page.param;
                           std::erase_if(name, [](char letter) { return letter < 'a'; });
                           return name;
                         });

TEST_F(Manual, TheExamplesOfEveryHelpRun) {
  std::vector<std::string> commands;
  for (const char* command : {"--help", "run", "replay", "merge", "accept", "diff", "export",
                              "list", "describe", "audit"}) {
    const size_t before = commands.size();
    for (const std::string& line : commands_in(opconform({command, "--help"}).output)) {
      if (line.starts_with("  opconform ")) commands.push_back(line);
    }
    EXPECT_GT(commands.size(), before) << command;
  }
  reader_.type(commands);
}

TEST_F(Manual, TheFilesThatItShowsAreRead) {
  const std::string planted = test_backend("planted");
  const auto shown = [&](const char* page) {
    return write("shown.json", fenced_blocks(text_of(page), "json").at(0));
  };
  const Outcome replayed = replay(shown("docs/formats.md"), planted);
  EXPECT_EQ(replayed.exit, 0) << replayed.output;
  const Outcome known = run("eigen", {"--op", "sqrt", "--dtype", "float32", "--cases", "50",
                                      "--known", shown("docs/known-findings.md")});
  EXPECT_EQ(known.report.at("rules").size(), 1) << known.output;
  const Outcome gated =
      run(planted, {"--op", "add", "--cases", "5", "--require", shown("docs/coverage.md")});
  EXPECT_EQ(gated.exit, 4) << gated.output;
}

TEST(ManualText, ShowsTheExampleFilesAsTheyAre) {
  for (const auto& [page, example] : std::initializer_list<std::pair<const char*, std::string>>{
           {"README.md", "c_backend/backend.c"},
           {"README.md", "python_backend/my_kernels.py"},
           {"docs/adding-an-op.md", "custom_op/CMakeLists.txt"},
           {"docs/adding-an-op.md", "custom_op/bias_gelu_residual.cpp"},
           {"docs/backends/c.md", "c_backend/CMakeLists.txt"},
           {"docs/gtest.md", "gtest/main.cpp"}}) {
    EXPECT_THAT(fenced_blocks(text_of(page)), ::testing::Contains(text_of("examples/" + example)))
        << example;
  }
}

/// For the commands that need a device, another machine or minutes.
TEST(ManualText, TypesOnlyOptionsThatExist) {
  const Workspace workspace;
  std::map<std::string, std::string> helps;
  for (const fs::path& page : all_pages()) {
    for (const std::string& block : fenced_blocks(reports::read_file(page))) {
      for (const std::string& line : commands_in(block)) {
        if (!line.starts_with("opconform ")) continue;
        const std::string command = split(line, ' ').at(1);
        const auto [help, is_new] = helps.try_emplace(command);
        if (is_new) help->second = workspace.opconform({command, "--help"}).output;
        bool quoted = false;
        for (const std::string& word : split(line, ' ')) {
          if (!quoted && word.starts_with("--")) {
            EXPECT_THAT(help->second, ::testing::ContainsRegex("[ ,]" + word + "[ \n]")) << page;
          }
          quoted = quoted != (std::ranges::count(word, '\'') == 1);
        }
      }
    }
  }
  EXPECT_TRUE(helps.contains("run"));
}

TEST(ManualText, HasNoDeadLink) {
  std::map<fs::path, std::set<std::string>> anchors;
  for (const fs::path& page : all_pages()) anchors[page.lexically_normal()] = anchors_of(page);
  std::set<fs::path> linked{source_path("README.md")};
  for (const fs::path& page : all_pages()) {
    const std::string text = reports::read_file(page);
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string link = text.substr(at + 2, text.find(')', at) - at - 2);
      const bool is_lambda = link.find(' ') != std::string::npos;
      if (is_lambda || link.starts_with("http")) continue;
      const std::vector<std::string> parts = split(link, '#');
      const fs::path target =
          (parts[0].empty() ? page : page.parent_path() / parts[0]).lexically_normal();
      EXPECT_TRUE(fs::exists(target) && (parts.size() == 1 || anchors[target].contains(parts[1])))
          << page << " links to " << link;
      if (target != page) linked.insert(target);
    }
  }
  for (const fs::path& page : all_pages())
    EXPECT_TRUE(linked.contains(page)) << "none links to " << page;
}

}  // namespace
}  // namespace opconform::testing
