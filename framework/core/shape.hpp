#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace opconform {

/// Extents; also coordinates and strides, which are in elements.
using Shape = std::vector<int64_t>;

inline constexpr int max_rank = 16;
/// Of one tensor.
inline constexpr int64_t max_elements = int64_t{1} << 32;

/// Saturates at the largest int64_t. Extents must not be negative.
int64_t element_count(const Shape& shape);

Shape row_major_strides(const Shape& shape);

/// The coordinates of the element at a row-major index.
Shape coordinates(int64_t index, const Shape& shape);

/// "[2,3]".
std::string to_text(const Shape& shape);

/// Steps through a shape in row-major order, keeping the offset of the same place under strides.
class Walk {
 public:
  Walk(const Shape& shape, const Shape& strides);

  int64_t offset() const { return offset_; }

  /// After the last element it is back at the first.
  void advance() {
    for (Axis& axis : axes_) {
      offset_ += axis.stride;
      if (++axis.position < axis.extent) return;
      offset_ -= axis.stride * axis.extent;
      axis.position = 0;
    }
  }

 private:
  struct Axis {
    int64_t extent;
    int64_t stride;
    int64_t position = 0;
  };

  std::vector<Axis> axes_;  ///< Innermost first.
  int64_t offset_ = 0;
};

}  // namespace opconform
