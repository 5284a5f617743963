#include "tests/support/libraries.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

/// The same rule as in scripts/libraries.
fs::path cache() {
  if (const fs::path chosen = environment("OPCONFORM_CACHE"); !chosen.empty()) return chosen;
  const fs::path xdg = environment("XDG_CACHE_HOME");
  return (xdg.empty() ? fs::path(environment("HOME")) / ".cache" : xdg) / "opconform";
}

}  // namespace

fs::path library_folder(const std::string& name) { return cache() / name; }

std::string library_python(const std::string& name) { return library_folder(name) / "bin/python"; }

std::string library_file(const std::string& name, const std::string& prefix) {
  for (const fs::path& path : fs::recursive_directory_iterator(library_folder(name))) {
    if (path.filename().string().starts_with(prefix)) return path;
  }
  throw std::runtime_error("no " + prefix + " under " + library_folder(name).string());
}

std::optional<std::string> why_library_is_missing(const std::string& name) {
  if (fs::exists(cache() / (name + ".ready")) && fs::exists(library_folder(name))) {
    return std::nullopt;
  }
  std::ostringstream reason;
  reason << name << " is not set up in " << cache().string() << ": run scripts/libraries " << name;
  if (const std::ifstream log(cache() / (name + ".log")); log) {
    reason << "\nThe last attempt said:\n" << log.rdbuf();
  }
  return reason.str();
}

bool libraries_are_required() { return environment("OPCONFORM_REQUIRE_LIBRARIES") == "1"; }

}  // namespace opconform::testing
