// A call as it was read from ONNX files, with no trace of protobuf.
#pragma once

#include <opconform/backend.h>

#include <cstddef>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace opconform::onnx {

/// The files are broken, or hold something that is no call of one op on tensors.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct StoredTensor {
  oc_dtype dtype = OC_NO_DTYPE;
  std::vector<int64_t> shape;
  std::vector<std::byte> bytes;  ///< Row-major, and not packed.
};

/// The alternatives are in the order of the ABI's attribute kinds. A dtype is its number.
using StoredValue =
    std::variant<int64_t, double, std::string, std::vector<int64_t>, std::vector<double>>;

struct StoredCall {
  std::string op;
  int opset = 0;
  std::map<std::string, StoredValue, std::less<>> attributes;
  /// Nothing for an omitted one. An attribute that holds a tensor comes last.
  std::vector<std::optional<StoredTensor>> inputs;
  /// One for each output that the call has; nothing where no value is stored.
  std::vector<std::optional<StoredTensor>> outputs;
  bool has_initializers = false;
  bool static_dimensions = true;
};

}  // namespace opconform::onnx
