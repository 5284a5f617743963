// The worst-case error of a product, over every order of multiplying.
#pragma once

#include "oracles/summation.hpp"

namespace opconform::oracles {

/// The rule in words, for `describe`.
inline constexpr std::string_view product_verdict =
    "Within the worst case for any order of multiplying: one rounding for each factor but the "
    "first that is not a power of two, in float32 for 16-bit floats, and what underflow can lose. "
    "Integers are exact. Unspecified if some order overflows, or multiplies an infinity by zero.";

/// A running product of elements of one tensor, which must not be boolean.
class Product {
 public:
  Product(const Tensor& factors, const Allowances& allowances);

  void multiply_by(int64_t index);
  /// Of the factors so far; 1 if there are none.
  void expect(Output& output, int64_t index) const;

 private:
  Acceptable acceptable(const FloatFormat& format) const;

  const Tensor& factors_;
  const FloatFormat& working_;
  bool flushes_;
  Number ceiling_;  ///< Past it, some order has overflowed.
  // The largest and least partial products in any order, leaving out zeros and infinities.
  Number growth_ = 1;
  Number decay_ = 1;
  int64_t count_ = 0;
  int64_t inexact_ = 0;
  bool negative_ = false;
  bool zero_ = false;
  bool flushable_ = false;
  bool infinite_ = false;
  bool nan_ = false;
};

}  // namespace opconform::oracles
