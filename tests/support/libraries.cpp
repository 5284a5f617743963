#include "tests/support/libraries.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "tests/support/program.hpp"

namespace opconform::testing {
namespace {

namespace fs = std::filesystem;

fs::path cache() {
  static const std::string line = Workspace().execute({source_path("scripts/cache-folder")}).output;
  return line.substr(0, line.size() - 1);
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

bool libraries_are_required() {
  const char* value = std::getenv("OPCONFORM_REQUIRE_LIBRARIES");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace opconform::testing
