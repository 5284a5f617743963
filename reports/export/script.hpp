// A finding as a Python script that needs only the library under test.
#pragma once

#include <map>

#include "framework/core/finding.hpp"

namespace opconform::reports {

struct ScriptSource {
  const Finding& finding;
  std::string backend;  ///< Its title.
  /// From the backend: imports, then a function `run()` that makes the call on the globals x0, x1,
  /// ... and returns the list of outputs. It may take memory for them from `blank(shape, dtype)`.
  std::string run_function;
  std::vector<Tensor> ideal;
  std::vector<Shape> other_shapes;  ///< That the first output may have.
  double timeout = 0;               ///< Seconds.
};

/// Whether the kind shows only if the kernel writes into the script's own memory.
bool needs_own_outputs(Kind kind);

/// Why the script cannot tell whether the fault is there; empty if it can.
std::string why_unchecked(const Finding& finding);

/// By name: reproduce.py, and a .npy file for each input that is too large to spell out.
std::map<std::string, std::string> script_files(const ScriptSource& source);

}  // namespace opconform::reports
