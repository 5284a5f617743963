// What `replay` is given.
#pragma once

#include "framework/engine/replay.hpp"

namespace opconform::cli {

/// Each path is a case file, an ONNX node test, or a folder that is searched for both. A node test
/// that a search finds and that cannot be replayed is left out, with a note on standard error.
/// Throws InputError.
std::vector<engine::SavedCase> read_saved_cases(const std::vector<std::string>& paths,
                                                const spec::Catalog& catalog);

}  // namespace opconform::cli
