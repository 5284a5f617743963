#include "oracles/contraction.hpp"

#include <Eigen/Core>

namespace opconform::oracles {
namespace {

template <class Real>
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Below this many multiplications, setting up matrices costs more than it saves.
constexpr int64_t least_bulk_work = 512;

}  // namespace

Contraction::Contraction(const Tensor& left, const Tensor& right, const Allowances& allowances)
    : left_(left),
      right_(right),
      bound_(left, right, allowances),
      tf32_(allowances.tf32 && left.dtype() == DType::float32),
      // tf32 has float32's exponents but fewer subnormals, so it too can lose a tiny factor.
      flushes_(allowances.flush_subnormals || tf32_) {}

bool Contraction::irregular(double factor) const {
  return !std::isfinite(factor) || (tf32_ && std::abs(factor) > tf32_format.max) ||
         (flushes_ && info(left_.dtype()).format.is_subnormal(factor));
}

template <class Real>
Terms<Real> Contraction::dot(const MatrixProduct& product, int64_t row, int64_t column) const {
  const FloatFormat& format = info(left_.dtype()).format;
  Terms<Real> terms;
  // Nothing can change a NaN, and arithmetic on it is very slow in extended precision.
  for (int64_t i = 0; i < product.k && !std::isnan(terms.non_finite); ++i) {
    const auto a = left_.as<Real>(product.left_offset + row * product.k + i);
    const auto b = right_.as<Real>(product.right_offset + i * product.n + column);
    terms.add(a * b);
    if (flushes_ && (format.is_subnormal(static_cast<double>(a)) ||
                     format.is_subnormal(static_cast<double>(b)))) {
      if (std::isfinite(a * b)) {
        terms.flushable += std::abs(a * b);
      } else {
        terms.may_overflow = true;
      }
    }
    if (tf32_ && std::max(std::abs(a), std::abs(b)) > tf32_format.max && std::isfinite(a * b))
      terms.may_overflow = true;
  }
  return terms;
}

/// Three products give the sum, the magnitude and the count of non-zero terms of every element.
template <class Real>
void Contraction::expect_in_bulk(Output& output, const MatrixProduct& product) const {
  std::vector<bool> irregular_rows(static_cast<size_t>(product.m));
  std::vector<bool> irregular_columns(static_cast<size_t>(product.n));
  const auto load = [&](const Tensor& tensor, int64_t offset, int64_t rows, int64_t columns,
                        auto mark_irregular) {
    Matrix<Real> matrix(rows, columns);
    for (int64_t i = 0; i < matrix.size(); ++i) {
      const auto value = tensor.as<Real>(offset + i);
      const bool set_aside = irregular(static_cast<double>(value));
      if (set_aside) mark_irregular(i);
      matrix.data()[i] = set_aside ? 0 : value;
    }
    return matrix;
  };
  const Matrix<Real> a = load(left_, product.left_offset, product.m, product.k, [&](int64_t i) {
    irregular_rows[static_cast<size_t>(i / product.k)] = true;
  });
  const Matrix<Real> b = load(right_, product.right_offset, product.k, product.n, [&](int64_t i) {
    irregular_columns[static_cast<size_t>(i % product.n)] = true;
  });
  const Matrix<Real> sums = a * b;
  const Matrix<Real> magnitudes = Matrix<Real>(a.cwiseAbs()) * Matrix<Real>(b.cwiseAbs());
  const auto nonzero = [](const Matrix<Real>& matrix) -> Matrix<double> {
    return (matrix.array() != Real{0}).template cast<double>();
  };
  const Matrix<double> counts = nonzero(a) * nonzero(b);

  int64_t index = product.output_offset;
  for (int64_t row = 0; row < product.m; ++row) {
    for (int64_t column = 0; column < product.n; ++column) {
      const bool alone = irregular_rows[static_cast<size_t>(row)] ||
                         irregular_columns[static_cast<size_t>(column)];
      bound_.expect(output, index++,
                    alone ? dot<Real>(product, row, column)
                          : Terms<Real>{sums(row, column), magnitudes(row, column),
                                        static_cast<int64_t>(counts(row, column))});
    }
  }
}

void Contraction::expect(Output& output, const MatrixProduct& product) const {
  with_wider_type(output.dtype(), [&]<class Real>() {
    if (product.m > 1 && product.n > 1 && product.m * product.k * product.n >= least_bulk_work) {
      return expect_in_bulk<Real>(output, product);
    }
    for (int64_t i = 0; i < product.m * product.n; ++i) {
      bound_.expect(output, product.output_offset + i,
                    dot<Real>(product, i / product.n, i % product.n));
    }
  });
}

}  // namespace opconform::oracles
