#include "oracles/wide_sums.hpp"

#include <bit>
#include <cstdint>

#include "framework/core/vectorised.hpp"

namespace opconform::oracles {
namespace {

/// The first 26 bits, so that the product of two is exact.
double head_of(double x) { return std::bit_cast<double>(std::bit_cast<uint64_t>(x) >> 27 << 27); }

void add_multiple(double factor, const double* __restrict row, size_t count,
                  double* __restrict high, double* __restrict low, double* __restrict magnitude) {
  const double head = head_of(factor);
  const double tail = factor - head;
  for (size_t i = 0; i < count; ++i) {
    const double other_head = head_of(row[i]);
    const double term = head * other_head;
    const double rest = head * (row[i] - other_head) + tail * row[i];
    // Knuth's two-sum: `lost` is exactly what the addition rounds away.
    const double sum = high[i] + term;
    const double taken = sum - high[i];
    const double lost = (high[i] - (sum - taken)) + (term - taken);
    high[i] = sum;
    low[i] += lost + rest;
    magnitude[i] += std::abs(term + rest);
  }
}

}  // namespace

WideSums wide_product_sums(std::span<const double> left, std::span<const double> right, size_t k) {
  const size_t m = left.size() / k;
  const size_t n = right.size() / k;
  const std::vector<double> zeros(m * n);
  WideSums sums{zeros, zeros, zeros};
  vectorised([=, &sums] {
    for (size_t row = 0; row < m; ++row) {
      for (size_t i = 0; i < k; ++i) {
        add_multiple(left[row * k + i], &right[i * n], n, &sums.high[row * n], &sums.low[row * n],
                     &sums.magnitude[row * n]);
      }
    }
  });
  return sums;
}

}  // namespace opconform::oracles
