// Holds each folder to what docs/architecture.md says that it may use.
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <set>

#include "tests/support/program.hpp"

namespace opconform {
namespace {

namespace fs = std::filesystem;
using Folders = std::set<std::string>;

Folders operator|(Folders left, const Folders& right) {
  left.insert(right.begin(), right.end());
  return left;
}

std::map<std::string, Folders> permitted() {
  const Folders abi{"opconform/"};
  const Folders core{"framework/core/"};
  const Folders wire = abi | Folders{"framework/wire/"};
  const Folders spec = core | Folders{"generators/", "oracles/", "framework/spec/"};
  return {{"framework/abi/", abi},
          {"framework/core/", {}},
          {"framework/wire/", abi},
          {"framework/worker/", wire},
          {"framework/relay/", wire},
          {"generators/", core},
          {"oracles/", core},
          {"framework/spec/", spec},
          {"ops/", spec},
          {"framework/engine/", spec | wire},
          {"reports/", core},
          {"framework/onnx/", abi},
          {"framework/cli/",
           spec | wire | Folders{"framework/engine/", "framework/onnx/", "ops/", "reports/"}},
          {"framework/gtest/",
           spec | Folders{"framework/cli/", "framework/engine/", "ops/", "reports/"}},
          {"backends/", abi | Folders{"framework/onnx/"}}};
}

/// The project's own headers that a file includes.
std::vector<std::string> project_includes(const fs::path& file) {
  std::vector<std::string> headers;
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with("#include ")) continue;
    const std::string header = line.substr(10, line.find_first_of("\">", 10) - 10);
    if (header.starts_with("opconform/") || header.starts_with("..") ||
        fs::exists(testing::source_path(header)))
      headers.push_back(header);
  }
  return headers;
}

TEST(Includes, PointOnlyWhereTheArchitectureAllows) {
  int checked = 0;
  for (const auto& [folder, others] : permitted()) {
    for (const auto& entry : fs::recursive_directory_iterator(testing::source_path(folder))) {
      const fs::path file = fs::relative(entry.path(), testing::source_path(""));
      // One backend may not use another either.
      const std::string own =
          folder == "backends/" ? folder + std::next(file.begin())->string() + "/" : folder;
      Folders allowed = others | Folders{own};
      if (own == "backends/opencl/" || own == "backends/cuda/") allowed.insert("backends/device/");
      if (own == "backends/python/") allowed.insert("framework/worker/");
      for (const std::string& header :
           entry.is_regular_file() ? project_includes(entry.path()) : std::vector<std::string>()) {
        EXPECT_TRUE(std::ranges::any_of(
            allowed, [&](const std::string& prefix) { return header.starts_with(prefix); }))
            << file << " includes " << header;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 200);
}

}  // namespace
}  // namespace opconform
