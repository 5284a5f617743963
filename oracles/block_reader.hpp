#pragma once

#include <array>
#include <optional>

#include "framework/core/tensor.hpp"

namespace opconform::oracles {

inline constexpr int64_t block_length = 256;

/// Reads a real tensor, as broadcast to a shape, a block at a time. `Value` is double or Int128.
template <class Value>
class BlockReader {
 public:
  BlockReader(const Tensor& tensor, const Shape& shape);

  /// The next `count` elements, at most `block_length`. They last until the next call.
  const Value* next(int64_t count);

 private:
  const Tensor* tensor_;
  int64_t done_ = 0;
  std::vector<Value> stretched_;  ///< All of a tensor that is broadcast.
  std::optional<Walk> walk_;      ///< From one run to the next.
  /// The innermost elements lie side by side, or with a step of 0 repeat one.
  int64_t run_ = 1;
  int64_t step_ = 0;
  int64_t in_run_ = 0;
  std::array<Value, block_length> block_;
};

}  // namespace opconform::oracles
