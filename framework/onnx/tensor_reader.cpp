#include "framework/onnx/tensor_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "framework/onnx/packing.hpp"

namespace opconform::onnx {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX stores its data little-endian");

using Bytes = std::vector<std::byte>;

/// The low `width` bytes of each entry.
template <class Entry>
Bytes low_bytes(const google::protobuf::RepeatedField<Entry>& entries, size_t width) {
  Bytes bytes;
  bytes.reserve(static_cast<size_t>(entries.size()) * width);
  for (const Entry& entry : entries) {
    const auto low = std::as_bytes(std::span(&entry, 1)).first(width);
    bytes.insert(bytes.end(), low.begin(), low.end());
  }
  return bytes;
}

Bytes stored_bytes(const ::onnx::TensorProto& proto, oc_dtype dtype) {
  if (proto.has_raw_data()) {
    const auto raw = std::as_bytes(std::span(proto.raw_data()));
    return {raw.begin(), raw.end()};
  }
  const size_t size = oc_describe_dtype(dtype).size;
  switch (dtype) {
    case OC_FLOAT32:
    case OC_COMPLEX64:
      return low_bytes(proto.float_data(), sizeof(float));
    case OC_FLOAT64:
    case OC_COMPLEX128:
      return low_bytes(proto.double_data(), sizeof(double));
    case OC_INT64:
      return low_bytes(proto.int64_data(), size);
    case OC_UINT32:
    case OC_UINT64:
      return low_bytes(proto.uint64_data(), size);
    default:
      // An entry holds the bits of one element, or one packed byte.
      return low_bytes(proto.int32_data(), size);
  }
}

size_t count_elements(const std::vector<int64_t>& shape) {
  // Far above what a file can hold, and far below where a count of bits would overflow.
  constexpr size_t most = size_t{1} << 48;
  if (std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; }))
    throw Unreadable("a tensor has a negative extent");
  if (std::ranges::count(shape, 0) > 0) return 0;
  size_t count = 1;
  for (const int64_t extent : shape) {
    if (static_cast<size_t>(extent) > most / count) throw Unreadable("a tensor is too large");
    count *= static_cast<size_t>(extent);
  }
  return count;
}

}  // namespace

StoredTensor read_tensor(const ::onnx::TensorProto& proto) {
  if (proto.data_type() == ::onnx::TensorProto::STRING)
    throw Unreadable("tensors of strings are not supported");
  if (oc_describe_dtype(proto.data_type()).size == 0)
    throw Unreadable(fmt::format("a tensor has the unknown data type {}", proto.data_type()));
  if (proto.data_location() == ::onnx::TensorProto::EXTERNAL)
    throw Unreadable("a tensor's data is in another file; save the model without external data");

  const auto dtype = static_cast<oc_dtype>(proto.data_type());
  StoredTensor tensor{
      dtype, {proto.dims().begin(), proto.dims().end()}, stored_bytes(proto, dtype)};
  const size_t elements = count_elements(tensor.shape);
  if (tensor.bytes.size() != stored_size(dtype, elements)) {
    throw Unreadable(fmt::format("a tensor of type {}[{}] has {} bytes of data, not {}",
                                 oc_describe_dtype(dtype).name, fmt::join(tensor.shape, ","),
                                 tensor.bytes.size(), stored_size(dtype, elements)));
  }
  if (is_packed(dtype)) {
    Bytes unpacked(elements);
    unpack(dtype, tensor.bytes, unpacked);
    tensor.bytes = std::move(unpacked);
  }
  return tensor;
}

}  // namespace opconform::onnx
