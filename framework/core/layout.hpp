#pragma once

#include <array>
#include <string_view>

#include "framework/core/tensor.hpp"

namespace opconform {

/// How an input lies in the kernel's memory. It never changes what the values are.
struct Layout {
  Shape strides;            ///< Empty for row-major.
  bool misaligned = false;  ///< One element away from where it would otherwise start.

  bool operator==(const Layout&) const = default;
};

enum class LayoutKind : uint8_t {
  contiguous,
  misaligned,
  permuted,
  channels_last,
  stepped,
  broadcast
};

inline constexpr std::array<std::string_view, 6> layout_names{
    "contiguous", "misaligned", "permuted", "channels_last", "stepped", "broadcast"};

LayoutKind kind_of(const Layout& layout, const Shape& shape);

/// Strides without gaps for axes that lie in memory in `order`, outermost first.
Shape strides_for_order(const Shape& shape, const std::vector<size_t>& order);

/// The order of a tensor of rank 3 or more whose axis 1 is innermost.
std::vector<size_t> channels_last_order(size_t rank);

/// Elements that share memory must be equal: copies the first along each axis of stride 0.
void repeat_along_broadcast_axes(Tensor& tensor, const Layout& layout);

/// Whether no two elements share memory, other than through a stride of 0.
bool free_of_overlap(const Layout& layout, const Shape& shape);

}  // namespace opconform
