#pragma once

#include <opconform/backend.h>

#include <vector>

#include "framework/wire/messages.hpp"
#include "framework/worker/guarded_buffer.hpp"

namespace opconform::worker {

/// One tensor as a kernel sees it. A slot is reused from call to call.
class TensorSlot {
 public:
  /// Sets the dtype, shape and strides (row-major if empty), with no data.
  const oc_tensor& describe(int32_t dtype, std::span<const int64_t> shape,
                            std::span<const int64_t> strides = {});

  /// Lays an input out in guarded memory. `view` must outlive the call.
  const oc_tensor& load(const wire::TensorView& view, Placement placement);
  /// Whether the memory is still as `load` left it.
  bool unchanged() const;

  /// Gives the described tensor guarded memory full of `poison`.
  std::span<std::byte> allocate(Placement placement, uint8_t poison);

  const oc_tensor& tensor() const { return tensor_; }
  std::span<const int64_t> shape() const { return shape_; }
  const GuardedBuffer& buffer() const { return buffer_; }

 private:
  std::span<std::byte> place(size_t size, Placement placement);
  void scatter(std::span<const std::byte> row_major);

  oc_tensor tensor_{};
  std::vector<int64_t> shape_;
  std::vector<int64_t> strides_;
  std::vector<std::byte> strided_image_;
  std::span<const std::byte> original_;
  GuardedBuffer buffer_;
};

}  // namespace opconform::worker
