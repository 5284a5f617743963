#include "dense.hpp"

#include <numeric>

namespace opconform::eigen {
namespace {

int64_t product(abi::Extents extents) {
  return std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies{});
}

}  // namespace

Dense::Dense(const oc_tensor& input)
    : dtype_(input.dtype),
      shape_(input.shape, input.shape + input.rank),
      data_(const_cast<void*>(input.data)) {}

Dense::Dense(oc_dtype dtype, Shape shape, void* memory)
    : dtype_(dtype), shape_(std::move(shape)), data_(memory) {
  if (memory != nullptr) return;
  storage_.reset(new std::byte[static_cast<size_t>(elements()) * oc_describe_dtype(dtype).size]);
  data_ = storage_.get();
}

int64_t Dense::elements() const { return product(shape_); }

Fold Dense::around(size_t axis) const {
  const abi::Extents extents = shape_;
  return {product(extents.first(axis)), extents[axis], product(extents.subspan(axis + 1))};
}

Dense Dense::reshaped(Shape shape) const {
  Dense result = *this;
  result.shape_ = std::move(shape);
  return result;
}

Dense Dense::resized(size_t axis, int64_t extent, void* memory) const {
  Shape shape = shape_;
  shape[axis] = extent;
  return {dtype_, std::move(shape), memory};
}

Dense expected_output(const abi::Call& call, int index) {
  const oc_dtype dtype = call.expected(index).dtype;
  const abi::Extents shape = abi::shape(call.expected(index));
  return {dtype, {shape.begin(), shape.end()}, call.output(dtype, shape, index)};
}

size_t axis_index(int64_t axis, size_t rank) {
  return static_cast<size_t>(axis < 0 ? axis + static_cast<int64_t>(rank) : axis);
}

}  // namespace opconform::eigen
