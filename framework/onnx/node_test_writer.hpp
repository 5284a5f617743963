// Writes what node_test_reader.hpp reads, and ONNX's own test runners too.
#pragma once

#include "framework/onnx/stored_call.hpp"

namespace opconform::onnx {

/// The files of a node test, by their paths within its folder. A text attribute may name a dtype.
/// With an `opset` of 0 it takes one that has every dtype. With `empty_names`, omitted inputs at
/// the end are named "". Throws std::runtime_error if the opset cannot express the call.
std::map<std::string, std::string> node_test_files(const StoredCall& call, bool empty_names);

}  // namespace opconform::onnx
