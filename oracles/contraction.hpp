#pragma once

#include "oracles/summation.hpp"

namespace opconform::oracles {

/// A row-major [m, k] matrix times a row-major [k, n] one, each starting at an offset.
struct MatrixProduct {
  int64_t m = 0;
  int64_t k = 0;
  int64_t n = 0;
  int64_t left_offset = 0;
  int64_t right_offset = 0;
  int64_t output_offset = 0;
};

/// States what is acceptable for matrix products of parts of two tensors.
class Contraction {
 public:
  Contraction(const Tensor& left, const Tensor& right, const Allowances& allowances);

  void expect(Output& output, const MatrixProduct& product) const;

 private:
  template <class Real>
  Terms<Real> dot(const MatrixProduct& product, int64_t row, int64_t column) const;
  template <class Real>
  void expect_in_bulk(Output& output, const MatrixProduct& product) const;
  bool irregular(double factor) const;

  const Tensor& left_;
  const Tensor& right_;
  SumBound bound_;
  bool tf32_;
  bool flushes_;
};

}  // namespace opconform::oracles
