// What a command takes. It stands between the commands and CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}  // namespace CLI

namespace opconform::cli {

/// Each variable keeps its value unless its option is given. A name without dashes is positional.
/// `type` is how the help calls the value.
class Usage {
 public:
  explicit Usage(CLI::App& command) : command_(command) {}

  void flag(const char* name, bool& value, const char* help);
  void text(const char* name, std::string& value, const char* type, const char* help);
  void text(const char* name, std::optional<std::string>& value, const char* type,
            const char* help);
  void integer(const char* name, int64_t& value, int64_t low, int64_t high, const char* help);
  void real(const char* name, double& value, double low, double high, const char* help);
  /// One value each time the option is given.
  void repeatable(const char* name, std::vector<std::string>& values, const char* type,
                  const char* help);
  /// Likewise, and each value is split at commas.
  void names(const char* name, std::vector<std::string>& values, const char* help);
  /// Every word up to the next option.
  void words(const char* name, std::vector<std::string>& values, const char* type,
             const char* help);
  /// Of an option that has been declared.
  void require(const char* name);
  void make_optional(const char* name);

 private:
  CLI::App& command_;
};

struct CommandUsage {
  std::string name;
  std::string summary;
  std::function<void(Usage&)> declare;
  std::string examples;  ///< Each on an indented line of its own, after a line break.
};

/// Which of `commands` was asked for; nothing if only help or the version was, which is then
/// printed. Throws InputError.
std::optional<size_t> parse_command_line(int argc, char** argv,
                                         std::span<const CommandUsage> commands);

}  // namespace opconform::cli
