// The backend's command-line options, other than library=.
#pragma once

#include <opconform/backend.h>

#include <optional>
#include <string>
#include <unordered_map>

namespace opconform::onnxruntime {

struct Options {
  /// Empty where not given.
  std::string provider;
  std::string plugin;
  std::unordered_map<std::string, std::string> provider_options;
  std::optional<int> device;
  std::optional<int> opset;
  int threads = 1;
  bool fences_heap = true;
  std::string script_folder;  ///< Set by `opconform export`.
};

/// Throws for a value that cannot be read.
Options read_options(const oc_setup& setup);

}  // namespace opconform::onnxruntime
