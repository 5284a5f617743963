// The terms of many sums at once, in double, for dtypes of 32 bits and fewer.
#pragma once

#include "framework/core/tensor.hpp"
#include "oracles/indexing.hpp"

namespace opconform::oracles {

/// As in `Terms`, with one entry for each sum. Where `magnitude` is not finite, some term was not,
/// and the sum must be worked out with more care.
struct PlainSums {
  explicit PlainSums(int64_t count)
      : storage_(static_cast<size_t>(3 * count)),
        sum(storage_.data(), static_cast<size_t>(count)),
        magnitude(sum.data() + count, sum.size()),
        nonzero(magnitude.data() + count, sum.size()) {}
  PlainSums(PlainSums&&) = default;

 private:
  std::vector<double> storage_;

 public:
  std::span<double> sum;
  std::span<double> magnitude;
  std::span<double> nonzero;
};

/// A matrix of doubles, in any order.
struct MatrixView {
  const double* values;
  int64_t row_stride;
  int64_t column_stride;

  double operator()(int64_t row, int64_t column) const {
    return values[row * row_stride + column * column_stride];
  }
};

/// Of an [m, k] matrix times a [k, n] one, in row-major order. Unless `has_zeros`, every term is
/// taken to count.
PlainSums product_sums(MatrixView left, MatrixView right, int64_t m, int64_t k, int64_t n,
                       bool has_zeros);

/// What a sum adds up, of each element.
enum class Summand : uint8_t { value, magnitude, square };

/// Of each slice of `data`.
PlainSums slice_sums(const Tensor& data, const Slices& slices, Summand summand);

}  // namespace opconform::oracles
