#include "oracles/contraction.hpp"

#include <Eigen/Core>
#include <memory>

#include "framework/core/lanes.hpp"
#include "framework/core/vectorised.hpp"
#include "oracles/wide_sums.hpp"

namespace opconform::oracles {
namespace {

template <class Real>
using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Whether setting up matrices saves more than it costs.
template <class Real>
bool worth_bulk(const MatrixProduct& product) {
  const int64_t work = product.m * product.k * product.n;
  if (std::is_same_v<Real, double>) return work >= 32;
  return product.m > 1 && product.n > 1 && work >= 512;
}

struct Products {
  Matrix<Number> sums;
  Matrix<Number> magnitudes;
};

Products multiply_moderate(const Matrix<double>& a, const Matrix<double>& b) {
  const auto elements = [](const Matrix<double>& matrix) {
    return std::span(matrix.data(), static_cast<size_t>(matrix.size()));
  };
  const WideSums wide = wide_product_sums(elements(a), elements(b), static_cast<size_t>(a.cols()));
  const auto widened = [&](const std::vector<double>& values) -> Matrix<Number> {
    return Matrix<double>::Map(values.data(), a.rows(), b.cols()).cast<Number>();
  };
  Products products{widened(wide.high) + widened(wide.low), widened(wide.magnitude)};
  // A sum is held to be exact up to some power of two, which a magnitude may have rounded down to.
  for (Eigen::Index i = 0; i < products.magnitudes.size(); ++i) {
    const auto bits = std::bit_cast<uint64_t>(wide.magnitude[static_cast<size_t>(i)]);
    if (bits == 0 || bits << 12 != 0) continue;
    products.magnitudes(i) = a.row(i / b.cols())
                                 .cast<Number>()
                                 .cwiseAbs()
                                 .dot(b.col(i % b.cols()).cast<Number>().cwiseAbs());
  }
  return products;
}

/// Extended precision has no vectors, so it is kept for the terms that have an extreme factor.
Products multiply_floats(const Matrix<Number>& a, const Matrix<Number>& b) {
  const auto moderate = [](const Matrix<Number>& matrix) -> Matrix<double> {
    return matrix.cast<double>().unaryExpr([](double x) { return is_moderate(x) ? x : 0; });
  };
  const Matrix<double> left = moderate(a);
  const Matrix<double> right = moderate(b);
  Products products = multiply_moderate(left, right);
  for (Eigen::Index i = 0; i < a.cols(); ++i) {
    for (Eigen::Index row = 0; row < a.rows(); ++row) {
      if (left(row, i) == a(row, i)) continue;
      products.sums.row(row) += a(row, i) * b.row(i);
      products.magnitudes.row(row) += (a(row, i) * b.row(i)).cwiseAbs();
    }
    for (Eigen::Index column = 0; column < b.cols(); ++column) {
      if (right(i, column) == b(i, column)) continue;
      const auto terms = left.col(i).cast<Number>() * b(i, column);
      products.sums.col(column) += terms;
      products.magnitudes.col(column) += terms.cwiseAbs();
    }
  }
  return products;
}

Products multiply(const Matrix<Number>& a, const Matrix<Number>& b, DType dtype) {
  if (dtype == DType::float64) return multiply_floats(a, b);
  return {a * b, Matrix<Number>(a.cwiseAbs()) * Matrix<Number>(b.cwiseAbs())};
}

}  // namespace

Contraction::Contraction(const Tensor& left, const Tensor& right, const Allowances& allowances)
    : left_(left),
      right_(right),
      format_(info(left.dtype()).format),
      bound_(left, right, allowances),
      tf32_(allowances.tf32 && left.dtype() == DType::float32),
      // tf32 has float32's exponents but fewer subnormals, so it too can lose a tiny factor.
      flushes_(allowances.flush_subnormals || tf32_) {}

template <class Real>
Terms<Real> Contraction::dot(const MatrixProduct& product, int64_t row, int64_t column) const {
  const int64_t left = product.left_offset + row * (product.left_transposed ? 1 : product.k);
  const int64_t right = product.right_offset + column * (product.right_transposed ? product.k : 1);
  const int64_t left_step = product.left_transposed ? product.m : 1;
  const int64_t right_step = product.right_transposed ? 1 : product.n;
  Terms<Real> terms;
  // Nothing can change a NaN, and arithmetic on it is very slow in extended precision.
  for (int64_t i = 0; i < product.k && !std::isnan(terms.non_finite); ++i) {
    add_product(terms, left_.as<Real>(left + i * left_step),
                right_.as<Real>(right + i * right_step));
  }
  return terms;
}

/// An irregular factor goes in as NaN, and so marks every sum that it is in.
PlainSums Contraction::plain_sums(const MatrixProduct& product) const {
  const auto [m, k, n] = std::array{product.m, product.k, product.n};
  const auto factors = std::make_unique_for_overwrite<double[]>(static_cast<size_t>((m + n) * k));
  const std::span all(factors.get(), static_cast<size_t>((m + n) * k));
  load_lanes(left_, product.left_offset, all.first(static_cast<size_t>(m * k)));
  load_lanes(right_, product.right_offset, all.last(static_cast<size_t>(k * n)));
  if (tf32_ || flushes_) {
    std::ranges::replace_if(all, [&](double factor) { return irregular(factor); }, not_a_number);
  }
  const bool has_zeros = vectorised([all] { return std::ranges::count(all, 0.0) > 0; });
  const double* b = all.data() + m * k;
  return product_sums(
      product.left_transposed ? MatrixView{all.data(), 1, m} : MatrixView{all.data(), k, 1},
      product.right_transposed ? MatrixView{b, 1, k} : MatrixView{b, n, 1}, m, k, n, has_zeros);
}

void Contraction::visit_in_bulk(const MatrixProduct& product,
                                const SumVisitor<double>& visit) const {
  const PlainSums sums = plain_sums(product);
  for (int64_t i = 0; i < product.m * product.n; ++i) {
    const auto plain = plain_terms(sums, i);
    Terms<double> terms = plain ? *plain : dot<double>(product, i / product.n, i % product.n);
    visit(product.output_offset + i, terms);
  }
}

/// Three products give the sum, the magnitude and the count of non-zero terms of every element.
void Contraction::visit_in_bulk(const MatrixProduct& product,
                                const SumVisitor<Number>& visit) const {
  using Real = Number;
  std::vector<bool> irregular_rows(static_cast<size_t>(product.m));
  std::vector<bool> irregular_columns(static_cast<size_t>(product.n));
  const auto load = [&](const Tensor& tensor, int64_t offset, int64_t rows, int64_t columns,
                        bool transposed, auto mark_irregular) {
    Matrix<Real> matrix(rows, columns);
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns; ++column) {
        const auto value =
            tensor.as<Real>(offset + (transposed ? column * rows + row : row * columns + column));
        const bool set_aside = irregular(static_cast<double>(value));
        if (set_aside) mark_irregular(static_cast<size_t>(row), static_cast<size_t>(column));
        matrix(row, column) = set_aside ? 0 : value;
      }
    }
    return matrix;
  };
  const Matrix<Real> a =
      load(left_, product.left_offset, product.m, product.k, product.left_transposed,
           [&](size_t row, size_t) { irregular_rows[row] = true; });
  const Matrix<Real> b =
      load(right_, product.right_offset, product.k, product.n, product.right_transposed,
           [&](size_t, size_t column) { irregular_columns[column] = true; });
  const auto [sums, magnitudes] = multiply(a, b, left_.dtype());
  const auto nonzero = [](const Matrix<Real>& matrix) -> Matrix<double> {
    return (matrix.array() != Real{0}).template cast<double>();
  };
  const bool has_zeros = (a.array() == 0).any() || (b.array() == 0).any();
  const Matrix<double> counts =
      has_zeros ? Matrix<double>(nonzero(a) * nonzero(b))
                : Matrix<double>::Constant(product.m, product.n, static_cast<double>(product.k));

  int64_t index = product.output_offset;
  for (int64_t row = 0; row < product.m; ++row) {
    for (int64_t column = 0; column < product.n; ++column) {
      const bool alone = irregular_rows[static_cast<size_t>(row)] ||
                         irregular_columns[static_cast<size_t>(column)];
      Terms<Real> terms = alone ? dot<Real>(product, row, column)
                                : Terms<Real>{sums(row, column), magnitudes(row, column),
                                              static_cast<int64_t>(counts(row, column))};
      visit(index++, terms);
    }
  }
}

template <class Real>
void Contraction::for_each_sum(const MatrixProduct& product, const SumVisitor<Real>& visit) const {
  if (worth_bulk<Real>(product)) return visit_in_bulk(product, visit);
  for (int64_t i = 0; i < product.m * product.n; ++i) {
    Terms<Real> terms = dot<Real>(product, i / product.n, i % product.n);
    visit(product.output_offset + i, terms);
  }
}

template void Contraction::for_each_sum(const MatrixProduct&, const SumVisitor<double>&) const;
template void Contraction::for_each_sum(const MatrixProduct&, const SumVisitor<Number>&) const;

void Contraction::expect(Output& output, const MatrixProduct& product) const {
  with_wider_type(output.dtype(), [&]<class Real>() {
    if (std::is_same_v<Real, double> && worth_bulk<double>(product)) {
      return bound_.expect(output, product.output_offset, plain_sums(product), [&](int64_t i) {
        return dot<double>(product, i / product.n, i % product.n);
      });
    }
    for_each_sum<Real>(product, [&](int64_t index, const Terms<Real>& terms) {
      bound_.expect(output, index, terms);
    });
  });
}

}  // namespace opconform::oracles
