#include "framework/cli/backend_argument.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "framework/cli/installation.hpp"
#include "framework/core/errors.hpp"
#include "framework/core/memory.hpp"
#include "framework/core/names.hpp"
#include "framework/core/text.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view launcher_key = ",launcher=";

/// A bare name never means a file in the current folder, which may not be the user's own.
fs::path find_backend(const std::string& given) {
  if (!is_path(given)) return shipped_file("backends", given, "backend");
  if (!fs::is_regular_file(given))
    throw InputError(fmt::format("the backend file {} does not exist", given));
  return fs::absolute(given).lexically_normal();
}

bool can_run(const std::string& program) {
  if (program.find('/') != std::string::npos)
    return access(program.c_str(), X_OK) == 0 && !fs::is_directory(program);
  const char* folders = std::getenv("PATH");
  return std::ranges::any_of(split(folders ? folders : "", ':'), [&](const std::string& folder) {
    return access((fs::path(folder) / program).c_str(), X_OK) == 0;
  });
}

using Options = std::vector<wire::NamedText>;

Options read_options(std::span<const std::string> parts) {
  Options options;
  for (const std::string& part : parts) {
    const size_t equals = part.find('=');
    if (equals == std::string::npos || equals == 0)
      throw InputError(fmt::format("the backend option '{}' must read key=value", part));
    const std::string key = part.substr(0, equals);
    if (std::ranges::count(options, key, &wire::NamedText::name) > 0)
      throw InputError(fmt::format("the backend option '{}' is given twice", key));
    options.push_back({key, part.substr(equals + 1)});
  }
  return options;
}

/// Removes an option that is not for the backend itself.
std::optional<std::string> take(Options& options, std::string_view key) {
  const auto given = std::ranges::find(options, key, &wire::NamedText::name);
  if (given == options.end()) return std::nullopt;
  std::string value = given->text;
  options.erase(given);
  return value;
}

int64_t read_memory_limit(const std::optional<std::string>& mebibytes) {
  if (!mebibytes) return usable_memory() / 4 * 3;
  const auto number = parse_number(*mebibytes);
  if (!number || !(*number >= 1 && *number <= 0x1p30))
    throw InputError(fmt::format("memory_limit takes a number of MiB, not '{}'", *mebibytes));
  return static_cast<int64_t>(*number * 0x1p20);
}

void require_python(const std::string& interpreter) {
  if (!can_run(interpreter)) {
    throw InputError(fmt::format(
        "cannot run the interpreter {}; install Python 3.9 or later, or pass python=PATH",
        interpreter));
  }
  if (!fs::exists(private_folder() / "python/worker.py"))
    throw InputError(
        "this opconform was built without Python backends; install python3-dev and build again");
}

/// `remote` is the other machine's copy of our private folder. Its paths cannot be checked here.
fs::path remote_backend(const std::string& given, const fs::path& remote) {
  return is_path(given) ? fs::path(given) : remote / "backends" / find_backend(given).filename();
}

}  // namespace

std::string with_option(std::string argument, std::string_view key, std::string_view value) {
  // As the first option, since a launcher takes all that follows it.
  return argument.insert(std::min(argument.find(','), argument.size()),
                         fmt::format(",{}={}", key, value));
}

std::string with_launcher(const std::string& argument, const std::string& launcher) {
  if (argument.find(launcher_key) != std::string::npos)
    throw InputError(fmt::format("{} has a launcher already, so leave out --launcher", argument));
  return fmt::format("{}{}{}", argument, launcher_key, launcher);
}

engine::Launch resolve_backend(const std::string& argument, bool under_debugger) {
  // A command may hold commas, so it takes all the rest.
  const size_t launcher_at = argument.find(launcher_key);
  const bool launched = launcher_at != std::string::npos;
  const std::vector<std::string> parts = split(argument.substr(0, launcher_at), ',');
  Options options = read_options(std::span(parts).subspan(1));
  const int64_t memory_limit = read_memory_limit(take(options, "memory_limit"));
  const auto remote = launched ? take(options, "remote") : std::nullopt;
  const fs::path path = remote ? remote_backend(parts[0], *remote) : find_backend(parts[0]);
  const fs::path folder = remote ? fs::path(*remote) : private_folder();

  const bool is_python = path.extension() == ".py";
  std::vector<std::string> command{folder / "opconform-worker"};
  if (is_python) {
    command = {take(options, "python").value_or("python3"), folder / "python/worker.py"};
    if (!remote) require_python(command[0]);
  }
  if (launched) {
    if (under_debugger) throw InputError("--debug cannot be used with a launcher");
    const std::string launcher = argument.substr(launcher_at + launcher_key.size());
    command.insert(command.begin(), {private_folder() / "opconform-relay", "/bin/sh", "-c",
                                     fmt::format("exec {} \"$@\"", launcher), "launcher"});
    command.emplace_back("--stdio");
  }
  if (under_debugger) {
    if (!can_run("gdb")) throw InputError("--debug needs gdb; install it");
    command.insert(command.begin(), {"gdb", "--quiet", "--eval-command=run", "--args"});
  }
  return {.argument = argument,
          .command = std::move(command),
          .greeting = {.backend_path = path, .options = std::move(options)},
          .attended = under_debugger,
          .starts_quickly = !is_python && !launched,
          .memory_limit = memory_limit};
}

}  // namespace opconform::cli
