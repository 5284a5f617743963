// Chooses the execution provider under test.
#pragma once

#include <onnxruntime_cxx_api.h>

#include <string>

#include "backends/onnxruntime/options.hpp"

namespace opconform::onnxruntime {

inline constexpr std::string_view cpu_provider = "CPUExecutionProvider";

/// Makes the provider that the options ask for the only one that may run a node, and returns its
/// full name. Throws, with the choices there are, if it is not to be had.
std::string select_provider(const Options& options, Ort::Env& env, Ort::SessionOptions& session);

}  // namespace opconform::onnxruntime
