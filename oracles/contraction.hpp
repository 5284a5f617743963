// Sums of products: of matrices, and of whatever else pairs the elements of two tensors.
#pragma once

#include <functional>

#include "oracles/summation.hpp"

namespace opconform::oracles {

/// An [m, k] matrix times a [k, n] one, each starting at an offset.
struct MatrixProduct {
  int64_t m = 0;
  int64_t k = 0;
  int64_t n = 0;
  int64_t left_offset = 0;
  int64_t right_offset = 0;
  int64_t output_offset = 0;
  bool left_transposed = false;  ///< It is stored by columns, not by rows.
  bool right_transposed = false;
};

/// Takes the index of an output element, and its terms, which it may change.
template <class Real>
using SumVisitor = std::function<void(int64_t, Terms<Real>&)>;

/// States what is acceptable for sums of products of the elements of two tensors.
class Contraction {
 public:
  Contraction(const Tensor& left, const Tensor& right, const Allowances& allowances);

  void expect(Output& output, const MatrixProduct& product) const;

  /// For an op that does more with each sum. Visits them in the order of the output.
  template <class Real>
  void for_each_sum(const MatrixProduct& product, const SumVisitor<Real>& visit) const;
  SumBound& bound() { return bound_; }

  /// Whether this factor needs the care of `add_product`; plain arithmetic does for the others.
  bool irregular(double factor) const {
    return !std::isfinite(factor) || (tf32_ && std::abs(factor) > tf32_format.max) ||
           (flushes_ && format_.is_subnormal(factor));
  }

  template <class Real>
  void add_product(Terms<Real>& terms, Real a, Real b) const {
    terms.add(a * b);
    if (flushes_ && (format_.is_subnormal(static_cast<double>(a)) ||
                     format_.is_subnormal(static_cast<double>(b)))) {
      if (std::isfinite(a * b)) {
        terms.flushable += std::abs(a * b);
      } else {
        terms.may_overflow = true;
      }
    }
    if (tf32_ && std::max(std::abs(a), std::abs(b)) > tf32_format.max && std::isfinite(a * b))
      terms.may_overflow = true;
  }

 private:
  template <class Real>
  Terms<Real> dot(const MatrixProduct& product, int64_t row, int64_t column) const;
  PlainSums plain_sums(const MatrixProduct& product) const;
  void visit_in_bulk(const MatrixProduct& product, const SumVisitor<double>& visit) const;
  void visit_in_bulk(const MatrixProduct& product, const SumVisitor<Number>& visit) const;

  const Tensor& left_;
  const Tensor& right_;
  const FloatFormat& format_;
  SumBound bound_;
  bool tf32_;
  bool flushes_;
};

}  // namespace opconform::oracles
