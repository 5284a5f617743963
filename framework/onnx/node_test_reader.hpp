// Reads an ONNX node test: a folder with a one-node model.onnx, and with input_N.pb and output_N.pb
// in each test_data_set_N.
#pragma once

#include <filesystem>

#include "framework/onnx/stored_call.hpp"

namespace opconform::onnx {

bool is_node_test(const std::filesystem::path& folder);

/// The op of each node of the model, after its domain if that is not the default one. Throws
/// Unreadable.
std::vector<std::string> ops_of_test(const std::filesystem::path& folder);

struct DataSet {
  std::filesystem::path folder;
  StoredCall call;  ///< In the op's newest form.
};

/// Throws Unreadable.
std::vector<DataSet> read_node_test(const std::filesystem::path& folder);

}  // namespace opconform::onnx
