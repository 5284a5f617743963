// ONNX packs elements of 4 and 2 bits, the first in the lowest bits of a byte. Everywhere else in
// opconform, each has a byte of its own.
#pragma once

#include <opconform/backend.h>

#include <cstddef>
#include <span>

namespace opconform::onnx {

inline bool is_packed(oc_dtype dtype) { return oc_dtype_bits(dtype) < 8; }

/// The bytes that a tensor takes in ONNX, for any dtype.
size_t stored_size(oc_dtype dtype, size_t elements);

/// For a packed dtype. `packed` has the stored size of `elements`; its spare bits become zero.
void pack(oc_dtype dtype, std::span<const std::byte> elements, std::span<std::byte> packed);
void unpack(oc_dtype dtype, std::span<const std::byte> packed, std::span<std::byte> elements);

}  // namespace opconform::onnx
