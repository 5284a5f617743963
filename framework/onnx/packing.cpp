#include "framework/onnx/packing.hpp"

#include <algorithm>

namespace opconform::onnx {

size_t stored_size(oc_dtype dtype, size_t elements) {
  return (elements * oc_dtype_bits(dtype) + 7) / 8;
}

void pack(oc_dtype dtype, std::span<const std::byte> elements, std::span<std::byte> packed) {
  const size_t bits = oc_dtype_bits(dtype);
  const auto mask = static_cast<std::byte>((1U << bits) - 1);
  std::ranges::fill(packed, std::byte{0});
  for (size_t i = 0; i < elements.size(); ++i) {
    packed[i * bits / 8] |= (elements[i] & mask) << (i * bits % 8);
  }
}

void unpack(oc_dtype dtype, std::span<const std::byte> packed, std::span<std::byte> elements) {
  const size_t bits = oc_dtype_bits(dtype);
  const auto mask = static_cast<std::byte>((1U << bits) - 1);
  for (size_t i = 0; i < elements.size(); ++i) {
    elements[i] = (packed[i * bits / 8] >> (i * bits % 8)) & mask;
  }
}

}  // namespace opconform::onnx
