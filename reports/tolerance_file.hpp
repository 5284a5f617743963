#pragma once

#include <filesystem>

namespace opconform::reports {

/// How near a result must be to the stored outputs of an ONNX node test, by ONNX's own runner.
struct Tolerance {
  double relative = 1e-3;
  double absolute = 1e-7;
};

/// From the test's data.json, if it has one. Throws InputError.
Tolerance read_tolerance(const std::filesystem::path& node_test);

}  // namespace opconform::reports
