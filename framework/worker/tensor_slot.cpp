#include "framework/worker/tensor_slot.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "framework/wire/poison.hpp"

namespace opconform::worker {
namespace {

/// Lies between the elements of a stepped tensor. It is huge as a float of any width.
constexpr std::byte gap_filler{0x79};

template <int64_t Width>
void copy_row(std::byte* target, int64_t stride, const std::byte* source, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    std::memcpy(target + i * stride * Width, source + i * Width, Width);
}

struct Scatter {
  std::span<const int64_t> shape;
  std::span<const int64_t> strides;
  int64_t width;
  const std::byte* source;

  void along(size_t axis, std::byte* target) {
    if (axis + 1 < shape.size()) {
      for (int64_t i = 0; i < shape[axis]; ++i) along(axis + 1, target + i * strides[axis] * width);
      return;
    }
    static constexpr std::array by_width{copy_row<1>, copy_row<2>, copy_row<4>, copy_row<8>,
                                         copy_row<16>};
    by_width[static_cast<size_t>(std::countr_zero(static_cast<uint64_t>(width)))](
        target, strides[axis], source, shape[axis]);
    source += shape[axis] * width;
  }
};

}  // namespace

const oc_tensor& TensorSlot::describe(int32_t dtype, std::span<const int64_t> shape,
                                      std::span<const int64_t> strides) {
  shape_.assign(shape.begin(), shape.end());
  strides_.resize(shape.size());
  // Unsigned, because a kernel may ask for any shape at all.
  uint64_t elements = 1;
  uint64_t row_major = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    strides_[axis] = strides.empty() ? static_cast<int64_t>(row_major) : strides[axis];
    elements *= static_cast<uint64_t>(shape[axis]);
    row_major *= static_cast<uint64_t>(std::max<int64_t>(shape[axis], 1));
  }
  tensor_ = {.struct_size = sizeof(oc_tensor),
             .dtype = static_cast<oc_dtype>(dtype),
             .rank = static_cast<int32_t>(shape.size()),
             .shape = shape_.data(),
             .strides = strides_.data(),
             .elements = static_cast<int64_t>(elements),
             .data = nullptr};
  return tensor_;
}

std::span<std::byte> TensorSlot::place(size_t size, Placement placement) {
  placement.alignment = std::max(placement.alignment, oc_describe_dtype(tensor_.dtype).size);
  const auto memory = buffer_.place(size, placement);
  tensor_.data = memory.data();
  return memory;
}

void TensorSlot::scatter(std::span<const std::byte> row_major) {
  const auto width = static_cast<int64_t>(oc_describe_dtype(tensor_.dtype).size);
  int64_t last = 0;
  for (size_t axis = 0; axis < shape_.size(); ++axis) last += (shape_[axis] - 1) * strides_[axis];
  strided_image_.assign(static_cast<size_t>((last + 1) * width), gap_filler);
  Scatter{shape_, strides_, width, row_major.data()}.along(0, strided_image_.data());
  original_ = strided_image_;
}

const oc_tensor& TensorSlot::load(const wire::TensorView& view, Placement placement) {
  describe(view.dtype, view.shape, view.strides);
  original_ = view.bytes;
  if (!view.strides.empty() && tensor_.elements > 0) scatter(view.bytes);
  if (view.misaligned) {
    placement.skew = std::max(placement.alignment, oc_describe_dtype(view.dtype).size);
  }
  std::copy_n(original_.data(), original_.size(), place(original_.size(), placement).data());
  return tensor_;
}

bool TensorSlot::unchanged() const {
  return original_.empty() || std::memcmp(original_.data(), tensor_.data, original_.size()) == 0;
}

std::span<std::byte> TensorSlot::allocate(Placement placement, uint8_t poison) {
  const size_t width = oc_describe_dtype(tensor_.dtype).size;
  const auto memory = place(static_cast<size_t>(tensor_.elements) * width, placement);
  wire::fill_with_poison(memory, poison);
  return memory;
}

}  // namespace opconform::worker
