#include "generators/layouts.hpp"

#include <numeric>

namespace opconform::generators {
namespace {

/// Each axis draws a depth. With all at their simplest, the axes are reversed.
Shape permuted_strides(Chooser& chooser, const Shape& shape, int slot) {
  Shape depths;
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    depths.push_back(chooser.integer({"depth", axis, slot}, 0, 3));
  }
  std::vector<size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t axis) { return depths[axis]; });
  if (std::ranges::is_sorted(order)) std::ranges::reverse(order);
  return strides_for_order(shape, order);
}

/// As a slice of a larger tensor: elements skipped, rows with room to spare, or both.
Shape stepped_strides(Chooser& chooser, const Shape& shape, int slot) {
  Shape strides(shape.size());
  int64_t packed = 1;
  int doublings_left = 2;
  for (int axis = static_cast<int>(shape.size()); axis-- > 0;) {
    // 0 doubles the stride, 1 leaves it, 2 and 3 add a gap of one or two elements.
    const int64_t gap = chooser.integer({"gap", axis, slot}, 0, 3);
    const int64_t stride =
        gap == 0 && doublings_left-- > 0 ? 2 * packed : packed + std::max<int64_t>(gap - 1, 0);
    strides[static_cast<size_t>(axis)] = stride;
    packed = stride * std::max<int64_t>(shape[static_cast<size_t>(axis)], 1);
  }
  return strides;
}

Shape broadcast_strides(Chooser& chooser, Shape shape, int slot) {
  std::vector<size_t> repeated;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (chooser.chance({"distinct", static_cast<int>(axis), slot}, 0.5)) continue;
    repeated.push_back(axis);
    shape[axis] = 1;
  }
  Shape strides = row_major_strides(shape);
  for (const size_t axis : repeated) strides[axis] = 0;
  return strides;
}

}  // namespace

Layout draw_layout(Chooser& chooser, const Shape& shape, int slot, LayoutSupport support) {
  const int strided = support.strided && !shape.empty() ? 1 : 0;
  const int preferred =
      chooser.random().weighted({60, support.misaligned ? 8 : 0, 11 * strided,
                                 shape.size() >= 3 ? 12 * strided : 0, 11 * strided, 5 * strided});
  const auto kind = static_cast<LayoutKind>(
      chooser.pick({"layout", -1, slot}, layout_names, static_cast<size_t>(preferred)));

  Layout layout{.misaligned = kind == LayoutKind::misaligned && support.misaligned};
  if (strided == 0) return layout;
  if (kind == LayoutKind::channels_last && shape.size() >= 3) {
    layout.strides = strides_for_order(shape, channels_last_order(shape.size()));
  } else if (kind == LayoutKind::channels_last || kind == LayoutKind::permuted) {
    layout.strides = permuted_strides(chooser, shape, slot);
  } else if (kind == LayoutKind::stepped) {
    layout.strides = stepped_strides(chooser, shape, slot);
  } else if (kind == LayoutKind::broadcast) {
    layout.strides = broadcast_strides(chooser, shape, slot);
  }
  if (!layout.strides.empty() && layout.strides == row_major_strides(shape)) layout.strides.clear();
  return layout;
}

}  // namespace opconform::generators
