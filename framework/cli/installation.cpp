#include "framework/cli/installation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;

fs::path prefix_of(const fs::path& program) {
  return fs::weakly_canonical(program).parent_path().parent_path();
}

bool has_worker(const fs::path& prefix) {
  return fs::exists(prefix / "lib/opconform/opconform-worker");
}

fs::path& prefix() {
  static fs::path folder = prefix_of("/proc/self/exe");
  return folder;
}

}  // namespace

void find_installation_of(const std::string& program) {
  if (!has_worker(prefix())) prefix() = prefix_of(program);
}

fs::path program_file() { return prefix() / "bin/opconform"; }

fs::path private_folder() {
  if (!has_worker(prefix())) {
    throw InputError(fmt::format(
        "the worker is missing from {}/lib/opconform; keep that folder and bin together",
        prefix().string()));
  }
  return prefix() / "lib/opconform";
}

fs::path shipped_file(const char* folder, const std::string& name, const char* what) {
  std::vector<std::string> names;
  std::error_code none_built;
  for (const auto& entry : fs::directory_iterator(private_folder() / folder, none_built)) {
    if (!entry.is_regular_file()) continue;
    if (same_name(entry.path().stem().string(), name)) return entry.path();
    names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  try {
    reject_name(what, name, names);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} (a file of your own needs its path, such as ./NAME)", error.what()));
  }
}

}  // namespace opconform::cli
