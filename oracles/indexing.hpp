// Which input elements feed which output element.
#pragma once

#include <optional>
#include <vector>

#include "framework/core/shape.hpp"

namespace opconform::oracles {

/// NumPy's rule; nothing if the shapes do not fit.
std::optional<Shape> broadcast_shapes(const Shape& left, const Shape& right);

/// The strides that read a row-major tensor of `shape` as if it had the shape `target`.
Shape broadcast_strides(const Shape& shape, const Shape& target);

/// The offset under `strides` of the element at a row-major index.
int64_t offset_at(int64_t index, const Shape& shape, const Shape& strides);

/// An axis counted from either end, as an index; nothing if it is out of range.
std::optional<size_t> resolve_axis(int64_t axis, int rank);

/// A row-major tensor seen as slices along some of its axes.
struct Slices {
  Slices(const Shape& shape, const std::vector<bool>& along);

  int64_t count() const { return element_count(outer_shape); }
  int64_t length() const { return element_count(inner_shape); }
  /// Over the first element of each slice.
  Walk starts() const { return {outer_shape, outer_strides}; }
  /// Over one slice, as offsets from its start.
  Walk within() const { return {inner_shape, inner_strides}; }

  Shape outer_shape;
  Shape outer_strides;
  Shape inner_shape;
  Shape inner_strides;
};

}  // namespace opconform::oracles
