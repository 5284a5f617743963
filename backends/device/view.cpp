#include "view.hpp"

#include "checks.hpp"

namespace opconform::device {

int64_t product(abi::Extents extents) {
  int64_t total = 1;
  for (const int64_t extent : extents) {
    require(!__builtin_mul_overflow(total, extent, &total), "the shape has too many elements");
  }
  return total;
}

int64_t groups_for(int64_t items) { return (items + group_size - 1) / group_size; }

Shape broadcast_shape(abi::Extents a, abi::Extents b) {
  if (a.size() < b.size()) std::swap(a, b);
  Shape shape(a.begin(), a.end());
  size_t axis = a.size() - b.size();
  for (const int64_t extent : b) {
    int64_t& result = shape[axis++];
    require(result == extent || result == 1 || extent == 1, "extents {} and {} do not broadcast",
            result, extent);
    if (result == 1) result = extent;
  }
  return shape;
}

void append_axis(View& view, int64_t extent, int64_t stride) {
  // Each axis costs every work-item a division, so those that add nothing are merged away.
  if (extent == 1) return;
  if (view.rank > 0 && view.stride[view.rank - 1] == extent * stride) {
    extent *= view.extent[--view.rank];
  }
  require_supported_rank(static_cast<size_t>(view.rank) + 1);
  view.extent[view.rank] = extent;
  view.stride[view.rank++] = stride;
}

View broadcast_view(abi::Extents extents, abi::Extents strides, abi::Extents shape) {
  View view{};
  const size_t missing = shape.size() - extents.size();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const bool repeated = axis < missing || extents[axis - missing] == 1;
    append_axis(view, shape[axis], repeated ? 0 : strides[axis - missing]);
  }
  return view;
}

View broadcast_view(const oc_tensor& tensor, abi::Extents shape) {
  return broadcast_view(abi::shape(tensor), abi::strides(tensor), shape);
}

View stretched_view(const oc_tensor& tensor, abi::Extents shape) {
  require(std::ranges::equal(broadcast_shape(abi::shape(tensor), shape), shape),
          "an operand does not broadcast to the result");
  return broadcast_view(tensor, shape);
}

View view_of(const oc_tensor& tensor) { return broadcast_view(tensor, abi::shape(tensor)); }

}  // namespace opconform::device
