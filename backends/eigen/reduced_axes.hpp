#pragma once

#include "dense.hpp"

namespace opconform::eigen {

/// For each axis of input 0, whether a reduction with ONNX's arguments takes it.
std::vector<bool> reduced_axes(const abi::Call& call);

}  // namespace opconform::eigen
