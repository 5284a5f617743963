// What a call looked like in earlier opsets.
#pragma once

#include "framework/onnx/node.hpp"

namespace opconform::onnx {

/// Rewrites a node from its op's newest form to the form at `node.opset`, with the same meaning.
/// Throws abi::Unsupported where that opset cannot say the same thing. Dtypes and attributes that
/// an opset simply lacks are left in: the runtime's own schema check names those.
void lower_to_opset(Node& node);

}  // namespace opconform::onnx
