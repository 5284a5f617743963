#include "backends/onnxruntime/element_types.hpp"

#include <opconform/backend.hpp>

#include <array>
#include <map>

namespace opconform::onnxruntime {
namespace {

constexpr int first_reordered = OC_FLOAT8_E8M0FNU;
constexpr std::array reordered{OC_UINT2, OC_INT2, OC_FLOAT8_E8M0FNU};

/// Releases 1.24 and 1.26 take ONNX's number when they make a tensor, and report their own. So each
/// number is tried.
std::map<oc_dtype, ONNXTensorElementDataType> probe() {
  std::map<oc_dtype, ONNXTensorElementDataType> types;
  const Ort::AllocatorWithDefaultOptions allocator;
  for (int number = first_reordered; number < first_reordered + std::ssize(reordered); ++number) {
    const auto type = static_cast<ONNXTensorElementDataType>(number);
    try {
      const Ort::Value tensor = Ort::Value::CreateTensor(allocator, nullptr, 0, type);
      types.emplace(dtype_reported_as(tensor.GetTensorTypeAndShapeInfo().GetElementType()), type);
    } catch (const Ort::Exception&) {
      continue;
    }
  }
  return types;
}

}  // namespace

oc_dtype dtype_reported_as(ONNXTensorElementDataType type) {
  const auto place = static_cast<size_t>(static_cast<int>(type) - first_reordered);
  return place < reordered.size() ? reordered[place] : static_cast<oc_dtype>(type);
}

ONNXTensorElementDataType type_to_create(oc_dtype dtype) {
  if (dtype < first_reordered) return static_cast<ONNXTensorElementDataType>(dtype);
  static const auto types = probe();
  if (const auto found = types.find(dtype); found != types.end()) return found->second;
  throw abi::Unsupported(std::string("the runtime has no ") + oc_describe_dtype(dtype).name);
}

}  // namespace opconform::onnxruntime
