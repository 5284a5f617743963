// The data sets of ONNX node tests, as cases.
#pragma once

#include <filesystem>

#include "framework/spec/catalog.hpp"
#include "reports/tolerance_file.hpp"

namespace opconform::cli {

struct NodeVector {
  std::filesystem::path folder;
  Case call;  ///< Normalized.
  /// One for each output; nothing where the test stores none.
  std::vector<std::optional<Tensor>> stored;
  reports::Tolerance tolerance;
};

/// One for each data set of a node test. Throws InputError, which does not name the folder.
std::vector<NodeVector> read_node_vectors(const spec::Catalog& catalog,
                                          const std::filesystem::path& node_test);

/// What the oracle makes of the stored outputs.
struct Agreement {
  /// Some floats are only within the test's tolerance of the ideal result.
  bool needs_tolerance = false;
  /// Set if even that does not make them acceptable.
  std::optional<std::string> objection;
};

Agreement judge_stored_outputs(const spec::Catalog& catalog, const NodeVector& vector);

}  // namespace opconform::cli
