// The shapes of NumPy's matmul, which its quantised forms share.
#pragma once

#include "ops/vocabulary.hpp"
#include "oracles/contraction.hpp"

namespace opconform::ops {

/// A call as a batch of matrix products; a vector counts as one row or one column.
struct BatchedProduct {
  /// The operands are the first input and the one in `right_slot`. States the rules of
  /// `declare_batched_product`.
  BatchedProduct(const Call& call, size_t right_slot);

  /// In the order of the output.
  void for_each_product(const std::function<void(const oracles::MatrixProduct&)>& visit) const;

  int64_t m, k, n;
  Shape left_batch, right_batch, batch;
  Shape output;
};

/// Declares the rules on the operands' shapes, and the features.
void declare_batched_product(OpSpec& spec, size_t right_slot);

/// The shapes of the two operands.
std::array<Shape, 2> draw_batched_product(Draw& draw);

}  // namespace opconform::ops
