#include "framework/core/layout.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace opconform {
namespace {

/// The strides and extents of the axes that matter to addresses, innermost first.
std::vector<std::pair<int64_t, int64_t>> moving_axes(const Layout& layout, const Shape& shape) {
  std::vector<std::pair<int64_t, int64_t>> axes;
  for (size_t axis = 0; axis < layout.strides.size(); ++axis) {
    if (shape[axis] > 1 && layout.strides[axis] != 0) {
      axes.emplace_back(layout.strides[axis], shape[axis]);
    }
  }
  std::ranges::sort(axes);
  return axes;
}

bool is_broadcast(const Layout& layout) { return std::ranges::count(layout.strides, 0) > 0; }

}  // namespace

LayoutKind kind_of(const Layout& layout, const Shape& shape) {
  if (layout.strides.empty()) {
    return layout.misaligned ? LayoutKind::misaligned : LayoutKind::contiguous;
  }
  if (is_broadcast(layout)) return LayoutKind::broadcast;
  int64_t packed = 1;
  for (const auto& [stride, extent] : moving_axes(layout, shape)) {
    if (stride != packed) return LayoutKind::stepped;
    packed *= extent;
  }
  const bool channels_last =
      shape.size() >= 3 &&
      layout.strides == strides_for_order(shape, channels_last_order(shape.size()));
  return channels_last ? LayoutKind::channels_last : LayoutKind::permuted;
}

Shape strides_for_order(const Shape& shape, const std::vector<size_t>& order) {
  Shape strides(shape.size());
  int64_t stride = 1;
  for (const size_t axis : std::views::reverse(order)) {
    strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

std::vector<size_t> channels_last_order(size_t rank) {
  std::vector<size_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return order;
}

void repeat_along_broadcast_axes(Tensor& tensor, const Layout& layout) {
  if (!is_broadcast(layout)) return;
  Shape strides = row_major_strides(tensor.shape());
  for (size_t axis = 0; axis < strides.size(); ++axis) {
    if (layout.strides[axis] == 0) strides[axis] = 0;
  }
  Walk source(tensor.shape(), strides);
  for (int64_t i = 0; i < tensor.size(); ++i, source.advance()) {
    tensor.copy(i, tensor, source.offset());
  }
}

bool free_of_overlap(const Layout& layout, const Shape& shape) {
  Int128 reach = 1;
  for (const auto& [stride, extent] : moving_axes(layout, shape)) {
    if (stride < reach) return false;
    reach += Int128{stride} * (extent - 1);
  }
  return true;
}

}  // namespace opconform
