// Follows the manual as a new user does.
#pragma once

#include "tests/support/program.hpp"

namespace opconform::testing {

/// The texts of a page's fenced blocks in one language, or of all if none is given.
std::vector<std::string> fenced_blocks(const std::string& page, const char* language = nullptr);

/// The lines of a block, with those that end in a backslash joined to the next.
std::vector<std::string> commands_in(const std::string& block);

/// Someone with a terminal, whose python3 has NumPy.
class Reader {
 public:
  /// `prefix` has the opconform on their PATH. They work in `folder`, which `~` stands for too.
  Reader(const Workspace& workspace, std::string prefix, std::string folder);

  /// Gives them files of their own: a faulty libmylib.so, my_kernels.py, and case.json.
  void give_own_files() const;

  /// Runs the commands in one shell, and returns what they print. A command must exit with the
  /// code in its comment `# exit N`; without one with 0, or with 1 too if it gives a verdict.
  std::string type(const std::vector<std::string>& commands) const;

  /// Types the page's `sh` blocks, which must print every line of its `text` blocks.
  void follow(const std::string& page_file) const;

 private:
  const Workspace& workspace_;
  std::string prefix_;
  std::string folder_;
};

}  // namespace opconform::testing
