// Matrix products of doubles to more than 64 bits, in vectors.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace opconform::oracles {

/// Each sum is `high + low`, to within 2^-76 of its magnitude for each term. It is exact where no
/// partial sum would round in a double. A magnitude is added up in plain doubles.
struct WideSums {
  std::vector<double> high;
  std::vector<double> low;
  std::vector<double> magnitude;
};

/// Whether no part of a product of two such factors can overflow or underflow.
inline bool is_moderate(double x) {
  return x == 0 || (0x1p-400 < std::abs(x) && std::abs(x) < 0x1p400);
}

/// Of row-major matrices of moderate factors, with the inner extent `k`, which is not 0.
WideSums wide_product_sums(std::span<const double> left, std::span<const double> right, size_t k);

}  // namespace opconform::oracles
