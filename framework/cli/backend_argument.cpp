#include "framework/cli/backend_argument.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;

fs::path private_folder() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/opconform";
}

/// A bare name never means a file in the current folder, which may not be the user's own.
fs::path find_backend(const std::string& given) {
  const fs::path path = given;
  if (path.has_parent_path() || path.has_extension()) {
    if (!fs::is_regular_file(path))
      throw InputError(fmt::format("the backend file {} does not exist", given));
    return fs::absolute(path).lexically_normal();
  }
  std::vector<std::string> shipped;
  std::error_code none_built;
  for (const auto& entry : fs::directory_iterator(private_folder() / "backends", none_built)) {
    if (entry.path().extension() != ".so" && entry.path().extension() != ".py") continue;
    if (same_name(entry.path().stem().string(), given)) return entry.path();
    shipped.push_back(entry.path().stem());
  }
  std::ranges::sort(shipped);
  throw InputError(
      fmt::format("there is no backend '{}'; give a path to a shared library or a .py file, or one "
                  "of those that were built: {}",
                  given, fmt::join(shipped, ", ")));
}

bool can_run(const std::string& program) {
  if (program.find('/') != std::string::npos)
    return access(program.c_str(), X_OK) == 0 && !fs::is_directory(program);
  const char* folders = std::getenv("PATH");
  return std::ranges::any_of(split(folders ? folders : "", ':'), [&](const std::string& folder) {
    return access((fs::path(folder) / program).c_str(), X_OK) == 0;
  });
}

/// Takes `python=` out of the options.
std::vector<std::string> python_command(std::vector<wire::NamedText>& options) {
  const auto given = std::ranges::find(options, "python", &wire::NamedText::name);
  const std::string interpreter = given == options.end() ? "python3" : given->text;
  if (given != options.end()) options.erase(given);
  if (!can_run(interpreter)) {
    throw InputError(fmt::format(
        "cannot run the interpreter {}; install Python 3.9 or later, or pass python=PATH",
        interpreter));
  }
  const fs::path worker = private_folder() / "python/worker.py";
  if (!fs::exists(worker))
    throw InputError(
        "this opconform was built without Python backends; install python3-dev and build again");
  return {interpreter, worker};
}

}  // namespace

engine::Launch resolve_backend(const std::string& argument, bool under_debugger) {
  const std::vector<std::string> parts = split(argument, ',');
  const fs::path path = find_backend(parts[0]);
  engine::Launch launch{
      .argument = argument, .greeting = {.backend_path = path}, .attended = under_debugger};
  auto& options = launch.greeting.options;
  for (const std::string& part : std::span(parts).subspan(1)) {
    const size_t equals = part.find('=');
    if (equals == std::string::npos || equals == 0)
      throw InputError(fmt::format("the backend option '{}' must read key=value", part));
    const std::string key = part.substr(0, equals);
    if (std::ranges::count(options, key, &wire::NamedText::name) > 0)
      throw InputError(fmt::format("the backend option '{}' is given twice", key));
    options.push_back({key, part.substr(equals + 1)});
  }
  const bool is_python = path.extension() == ".py";
  launch.starts_quickly = !is_python;
  launch.command = is_python ? python_command(options)
                             : std::vector<std::string>{private_folder() / "opconform-worker"};
  if (under_debugger) {
    if (!can_run("gdb")) throw InputError("--debug needs gdb; install it");
    launch.command.insert(launch.command.begin(),
                          {"gdb", "--quiet", "--eval-command=run", "--args"});
  }
  return launch;
}

}  // namespace opconform::cli
