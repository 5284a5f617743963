#pragma once

#include "ops/vocabulary.hpp"

namespace opconform::ops {

/// A tensor of one vector for each sample, head and position: [batch, heads, length, size], or
/// packed as [batch, length, heads * size].
struct Heads {
  /// Nothing unless the rank is 4, or it is 3 and `packed_heads` divides the last extent.
  static std::optional<Heads> of(const Shape& shape, int64_t packed_heads);

  Shape shape() const;
  /// The index of the first element of a vector.
  int64_t start(int64_t sample, int64_t head, int64_t position) const {
    return size * (packed ? (sample * length + position) * heads + head
                          : (sample * heads + head) * length + position);
  }

  int64_t batch = 0;
  int64_t heads = 0;
  int64_t length = 0;
  int64_t size = 0;
  bool packed = false;
};

}  // namespace opconform::ops
