// The tensor ops of ONNX's default domain, as far as a model builder needs to know them.
#pragma once

#include <span>

namespace opconform::onnx {

/// The first opset with NumPy's broadcasting, and the oldest that runtimes still load.
inline constexpr int oldest_opset = 7;

/// As `required_inputs`: the op takes any number of inputs.
inline constexpr int variadic = -1;

struct Op {
  const char* type;
  /// The oldest opset that a call can be written for.
  int since;
  /// In the op's newest form.
  int required_inputs;
  int optional_inputs = 0;
};

std::span<const Op> ops();

}  // namespace opconform::onnx
