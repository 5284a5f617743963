// The files that `export` writes, in each of its formats.
#pragma once

#include <map>

#include "framework/cli/options.hpp"
#include "framework/engine/replay.hpp"

namespace opconform::cli {

struct Reproducer {
  std::map<std::string, std::string> files;  ///< By their paths within its folder.
  std::vector<std::string> caveats;
};

/// Each throws InputError, and takes a case that has been normalized.
Reproducer npy_reproducer(const spec::Catalog& catalog, const Case& call);
Reproducer onnx_reproducer(const spec::Catalog& catalog, const Case& call);
/// Runs the case on the one backend, to see how it fails and what is asked of the library.
Reproducer script_reproducer(const spec::Catalog& catalog, const engine::SavedCase& saved,
                             const BackendOptions& backend, const engine::Policy& policy);

}  // namespace opconform::cli
