#include "ops/attention/heads.hpp"

namespace opconform::ops {

std::optional<Heads> Heads::of(const Shape& shape, int64_t packed_heads) {
  if (shape.size() == 4) return Heads{shape[0], shape[1], shape[2], shape[3]};
  if (shape.size() != 3 || packed_heads <= 0 || shape[2] % packed_heads != 0) return std::nullopt;
  return Heads{shape[0], packed_heads, shape[1], shape[2] / packed_heads, true};
}

Shape Heads::shape() const {
  return packed ? Shape{batch, length, heads * size} : Shape{batch, heads, length, size};
}

}  // namespace opconform::ops
