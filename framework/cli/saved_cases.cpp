#include "framework/cli/saved_cases.hpp"

#include <fmt/format.h>

#include "framework/cli/node_vectors.hpp"
#include "framework/core/errors.hpp"
#include "framework/onnx/node_test_reader.hpp"
#include "framework/spec/normalize.hpp"
#include "reports/case_file.hpp"
#include "reports/terminal_text.hpp"

namespace opconform::cli {
namespace {

namespace fs = std::filesystem;
using SavedCases = std::vector<engine::SavedCase>;

void note(const fs::path& path, const std::string& text) {
  fmt::print(stderr, "opconform: {}\n", reports::one_line(path.string() + ": " + text));
}

[[noreturn]] void fail(const fs::path& path, const InputError& error) {
  throw InputError(fmt::format("{}: {}", path.string(), error.what()));
}

void add_case_file(SavedCases& cases, const fs::path& path, const spec::Catalog& catalog) {
  auto [call, history] = reports::read_case_file(path);
  const auto normalize = [&](Case& each, const std::string& place) {
    try {
      spec::normalize(catalog, each);
    } catch (const InputError& error) {
      fail(path.string() + place, error);
    }
  };
  normalize(call, "");
  for (size_t i = 0; i < history.size(); ++i)
    normalize(history[i].call, fmt::format(": after[{}]", i));
  cases.push_back({path.string(), std::move(call), std::move(history)});
}

/// Stored outputs may come from the very kernel that is under suspicion, so they stop nothing.
void add_node_test(SavedCases& cases, const fs::path& folder, const spec::Catalog& catalog) {
  for (NodeVector& vector : read_node_vectors(catalog, folder)) {
    if (const auto objection = judge_stored_outputs(catalog, vector).objection)
      note(vector.folder, "the stored outputs are not acceptable: " + *objection);
    cases.push_back({folder.string(), std::move(vector.call)});
  }
}

std::vector<fs::path> search(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    const fs::path& path = entry->path();
    if (entry->is_directory() && onnx::is_node_test(path)) {
      paths.push_back(path);
      entry.disable_recursion_pending();
    } else if (path.extension() == ".json" && path.filename() != "report.json") {
      paths.push_back(path);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

void add_folder(SavedCases& cases, const fs::path& folder, const spec::Catalog& catalog) {
  const size_t before = cases.size();
  for (const fs::path& path : search(folder)) {
    if (!fs::is_directory(path)) {
      add_case_file(cases, path, catalog);
      continue;
    }
    try {
      add_node_test(cases, path, catalog);
    } catch (const InputError& error) {
      note(path, fmt::format("left out: {}", error.what()));
    }
  }
  if (cases.size() == before) {
    throw InputError(fmt::format("there is no .json file in {}, and no ONNX node test to replay",
                                 folder.string()));
  }
}

}  // namespace

SavedCases read_saved_cases(const std::vector<std::string>& paths, const spec::Catalog& catalog) {
  SavedCases cases;
  for (fs::path path : paths) {
    if (path.filename() == "model.onnx" && fs::is_regular_file(path))
      path = fs::absolute(path).parent_path();
    if (!fs::is_directory(path)) {
      add_case_file(cases, path, catalog);
    } else if (!onnx::is_node_test(path)) {
      add_folder(cases, path, catalog);
    } else {
      try {
        add_node_test(cases, path, catalog);
      } catch (const InputError& error) {
        fail(path, error);
      }
    }
  }
  return cases;
}

}  // namespace opconform::cli
